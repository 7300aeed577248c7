// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells from an expression's syntax how the memory that it reaches is stored.
// This is what keeps `*(void **)&f` and `*(fn *)&u.member` right.

#ifndef LLVM_CLANG_LIB_CODEGEN_REGVAULT_ORIGINS_H
#define LLVM_CLANG_LIB_CODEGEN_REGVAULT_ORIGINS_H

#include "clang/AST/RegVault.h"

namespace clang::regvault {

struct Origin {
  enum Kind : uint8_t {
    Unknown,   ///< Raw bytes, a struct, or a null pointer.
    Encrypted, ///< Encrypted function pointers.
    Clear,     ///< Exempt function pointers, or other words.
    Data       ///< A __rand__ value.
  };

  Kind Stored = Unknown;
  /// The field or variable, if the expression names one.
  const DeclaratorDecl *Declaration = nullptr;
};

/// How memory of this type is stored, when nothing else is known about it.
Origin::Kind storedAs(const ASTContext &Context, QualType Type);
Origin originOfObject(const ASTContext &Context, const Expr *LValue);
Origin originOfPointee(const ASTContext &Context, const Expr *Pointer);
/// Pointer without its conversions to `void *` and `char *`.
const Expr *underBytes(const Expr *Pointer);
/// What that points to.
QualType typeUnderBytes(const Expr *Pointer);

} // namespace clang::regvault

#endif

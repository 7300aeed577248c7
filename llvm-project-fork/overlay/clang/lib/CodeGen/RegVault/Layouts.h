// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Describes C types to the passes.

#ifndef LLVM_CLANG_LIB_CODEGEN_REGVAULT_LAYOUTS_H
#define LLVM_CLANG_LIB_CODEGEN_REGVAULT_LAYOUTS_H

#include "clang/AST/RegVault.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/RegVault/Layout.h"

namespace clang::regvault {

using llvm::regvault::Layout;

/// The fields that an initialiser covers, each with its value if List has one.
SmallVector<std::pair<const FieldDecl *, const Expr *>>
fieldsInitializedBy(const RecordDecl *Record, const InitListExpr *List);

class Layouts {
public:
  Layouts(ASTContext &Context, llvm::LLVMContext &IR)
      : Context(Context), IR(IR) {}

  /// Those of the module being generated. CodeGenModule has no room for them.
  static std::optional<Layouts> &current();

  /// A union's member and a flexible array's length come from Initializer.
  /// Without one, they hold nothing.
  Layout of(QualType Type, const Expr *Initializer = nullptr);
  Layout of(const DeclaratorDecl *D, const Expr *Initializer = nullptr);
  Layout functionPointer();

  /// The protected or exempt fields and static variables met so far.
  auto declarationsUsed() const { return llvm::make_first_range(Declarations); }

private:
  Layout build(const DeclaratorDecl *D, const Expr *Initializer);
  Layout data(QualType Type, unsigned Traits, const std::string &Path);
  Layout record(const RecordDecl *Record, const InitListExpr *List);
  Layout array(const ArrayType *Array, const InitListExpr *List);
  const InitListExpr *listOf(const Expr *Initializer, QualType Type);

  ASTContext &Context;
  llvm::LLVMContext &IR;
  llvm::MapVector<const DeclaratorDecl *, Layout> Declarations;
  llvm::DenseMap<const RecordDecl *, Layout> Records;
};

} // namespace clang::regvault

#endif

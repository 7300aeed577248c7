// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads what a size argument says about the objects that it measures.

#ifndef LLVM_CLANG_LIB_CODEGEN_REGVAULT_SIZES_H
#define LLVM_CLANG_LIB_CODEGEN_REGVAULT_SIZES_H

#include "clang/AST/TypeBase.h"

namespace clang {
class CallExpr;
class FieldDecl;
class MemberExpr;
} // namespace clang

namespace clang::regvault {

/// Whether Size is written as a multiple of the size of Element. That it merely
/// is one would not do: it may be a header and a payload.
bool coversWholeElements(const ASTContext &Context, const Expr *Size,
                         QualType Element);
std::optional<uint64_t> knownSize(const ASTContext &Context, const Expr *Size);
/// Whether Size is computed from the size of a type that holds bound values.
bool measuresBound(const ASTContext &Context, const Expr *Size);
/// The member that Pointer is the address of, if any.
const MemberExpr *addressedMember(const Expr *Pointer);
/// A later field with these Contents that a known Size reaches, if Pointer is
/// the address of a struct's member.
const FieldDecl *overrunField(const ASTContext &Context, const Expr *Pointer,
                              const Expr *Size, unsigned Contents);
/// What an allocation in Body is for: what its result is converted to, or else
/// the T of a factor sizeof(T), or else void.
QualType allocatedType(const ASTContext &Context, const CallExpr *Call,
                       const Stmt *Body);

} // namespace clang::regvault

#endif

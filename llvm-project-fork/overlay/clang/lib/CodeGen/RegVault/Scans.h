// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Moves whose layout is not known. A program that can tell its functions from
// other words, as a kernel can, declares __regvault_rekey_bytes(), which scans
// what moved for bound function pointers. Without it, such a move is refused.

#ifndef LLVM_CLANG_LIB_CODEGEN_REGVAULT_SCANS_H
#define LLVM_CLANG_LIB_CODEGEN_REGVAULT_SCANS_H

#include "CGRegVault.h"

namespace clang::regvault {

bool canScan(const ASTContext &Context);
/// Leaves alone the function pointers that are already right for To.
void emitScan(CodeGenFunction &CGF, llvm::Value *To, llvm::Value *From,
              llvm::Value *Bytes);
/// The program's scanning swap function for the named sort, if it has one.
llvm::Constant *scanningSwap(CodeGenFunction &CGF, StringRef Sort);

/// Whether a copy of Type moves bound function pointers that are in a union.
bool movesUnionPointers(const ASTContext &Context, QualType Type);

/// The arguments of a copy. To is null if the copy allocates its destination.
struct CopyArguments {
  const Expr *To, *From, *Size, *Count;
};

/// Whether a copy may move bound function pointers that its types do not show.
bool mayHidePointers(const ASTContext &Context, const CopyArguments &Copy);

/// Names a call that could move such pointers where no scan follows.
void warnOfOpaqueCall(CodeGenFunction &CGF, const CallExpr *Call);

} // namespace clang::regvault

#endif

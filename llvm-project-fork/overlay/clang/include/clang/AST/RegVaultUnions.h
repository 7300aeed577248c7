// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function pointer in a union is stored in clear, since another member may
// read it. If every member is one, they all share the encrypted form instead.

#ifndef LLVM_CLANG_AST_REGVAULTUNIONS_H
#define LLVM_CLANG_AST_REGVAULTUNIONS_H

#include "clang/AST/Decl.h"
#include "clang/AST/RegVault.h"

namespace clang::regvault {

/// completeRecord() decides this, and records it in the union's traits.
inline bool isFunctionUnion(const RecordDecl *Record) {
  return Record->isUnion() &&
         (traitsOf(Record) & (HoldsFunction | HoldsVarying)) == HoldsFunction;
}

} // namespace clang::regvault

#endif

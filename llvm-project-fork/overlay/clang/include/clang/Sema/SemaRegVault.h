// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Refuses the declarations that RegVault cannot protect.

#ifndef LLVM_CLANG_SEMA_SEMAREGVAULT_H
#define LLVM_CLANG_SEMA_SEMAREGVAULT_H

namespace clang {
class RecordDecl;
class VarDecl;
} // namespace clang

namespace clang::regvault {

/// Also notes what the record holds, and how it must be passed.
void completeRecord(RecordDecl *Record);
void checkVariable(VarDecl *Variable);

} // namespace clang::regvault

#endif

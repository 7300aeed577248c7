// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang generates no more code after an error. Ours wait for the end of the
// module, so that one compilation shows all that a file needs changed.

#ifndef LLVM_CLANG_LIB_CODEGEN_REGVAULT_ERRORS_H
#define LLVM_CLANG_LIB_CODEGEN_REGVAULT_ERRORS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/Twine.h"
#include <vector>

namespace clang::regvault {

inline thread_local std::vector<std::pair<SourceLocation, std::string>>
    DeferredErrors;

inline void deferError(SourceLocation Location, const Twine &Message) {
  DeferredErrors.emplace_back(Location, Message.str());
}

} // namespace clang::regvault

#endif

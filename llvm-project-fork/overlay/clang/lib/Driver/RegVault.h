// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What -fsanitize=regvault means to the driver.

#ifndef LLVM_CLANG_LIB_DRIVER_REGVAULT_H
#define LLVM_CLANG_LIB_DRIVER_REGVAULT_H

#include "clang/Basic/Sanitizers.h"
#include "clang/Driver/ToolChain.h"

namespace clang::driver::regvault {

SanitizerMask supportedKinds(const llvm::Triple &Target);
/// Kinds with what they imply. Refuses options that would undo a protection.
SanitizerMask completeKinds(const ToolChain &TC, const llvm::opt::ArgList &Args,
                            SanitizerMask Kinds, bool Diagnose);
void checkLanguage(const ToolChain &TC, SanitizerMask Kinds, types::ID Input);
void addTargetFeature(const llvm::Triple &Target,
                      const llvm::opt::ArgList &Args,
                      std::vector<StringRef> &Features);
void addRuntime(const ToolChain &TC, const llvm::opt::ArgList &Args,
                llvm::opt::ArgStringList &LinkerArgs);

} // namespace clang::driver::regvault

#endif

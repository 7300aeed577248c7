// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_LIB_TARGET_AARCH64_AARCH64REGVAULT_H
#define LLVM_LIB_TARGET_AARCH64_AARCH64REGVAULT_H

namespace llvm::AArch64RegVault {

void registerBackend();

} // namespace llvm::AArch64RegVault

#endif

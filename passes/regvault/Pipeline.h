// SPDX-License-Identifier: MIT
//
// Where the RegVault IR passes run. Each supported backend calls both.

#ifndef LLVM_REGVAULT_PIPELINE_H
#define LLVM_REGVAULT_PIPELINE_H

namespace llvm {
class FunctionPass;
class PassBuilder;
} // namespace llvm

namespace llvm::regvault {

void registerPasses(PassBuilder &PB);

/// Runs first in code generation, and leaves only the calls of Cipher.h.
FunctionPass *createExpandPass();

} // namespace llvm::regvault

#endif

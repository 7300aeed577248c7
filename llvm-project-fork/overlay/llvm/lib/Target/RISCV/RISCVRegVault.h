// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_LIB_TARGET_RISCV_RISCVREGVAULT_H
#define LLVM_LIB_TARGET_RISCV_RISCVREGVAULT_H

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::RISCVRegVault {

void registerBackend();

/// Gives an interrupt handler's saved registers the slots of a chain. False,
/// with nothing changed, for any other function.
bool assignChainSlots(MachineFunction &MF, std::vector<CalleeSavedInfo> &Saved);

/// Turns the saves and restores of those slots into the chain. False if the
/// function has none.
bool emitChains(MachineFunction &MF, ArrayRef<MachineBasicBlock *> Saves,
                ArrayRef<MachineBasicBlock *> Restores);

} // namespace llvm::RISCVRegVault

#endif

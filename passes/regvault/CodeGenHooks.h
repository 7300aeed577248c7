// SPDX-License-Identifier: MIT
//
// What the patches to LLVM's code generator and backends call.

#ifndef LLVM_REGVAULT_CODEGENHOOKS_H
#define LLVM_REGVAULT_CODEGENHOOKS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/MC/MCRegister.h"

namespace llvm {
class Function;
class FunctionPass;
class LiveInterval;
class LiveIntervals;
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
class TargetMachine;

namespace regvault {

/// Runs on IR, once every cipher operation is there. Checks what the backend
/// cannot encode, and finds the functions that hold secrets.
FunctionPass *createPreparePass(const TargetMachine &TM);

bool encryptsReturnAddress(const MachineFunction &MF);

/// Whether shrink-wrapping may put the prologue in this block.
bool canHoldPrologue(const MachineBasicBlock &MBB);

/// Wraps the finished prologues and epilogues in the cipher.
void protectReturnAddress(MachineFunction &MF,
                          ArrayRef<MachineBasicBlock *> Saves,
                          ArrayRef<MachineBasicBlock *> Restores);

/// Set by the prepare pass; spill protection skips every other function.
inline constexpr const char *SecretsAttribute = "regvault-holds-secrets";
bool holdsSecrets(const MachineFunction &MF);

/// The factor by which the register allocator should resist spilling LI.
float spillWeightFactor(const MachineFunction &MF, const LiveInterval &LI,
                        const LiveIntervals &LIS);

/// Runs after register allocation. Moves secrets out of the registers that a
/// call preserves, and encrypts their spill slots.
FunctionPass *createSpillPass();

/// Encrypts Reg between a store and a reload that were made after that pass,
/// for want of a free register.
void protectEmergencySpill(MachineInstr &Store, MachineInstr &Reload,
                           MCRegister Reg, int FrameIndex);

/// Runs after the last pass that copies registers. Zeroes dead secrets before
/// each call and return.
FunctionPass *createScrubPass();

} // namespace regvault
} // namespace llvm

#endif

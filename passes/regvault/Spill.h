// SPDX-License-Identifier: MIT
//
// The steps of regvault-spill, in the order in which they run.

#ifndef LLVM_REGVAULT_SPILL_H
#define LLVM_REGVAULT_SPILL_H

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Function;
class MachineFunction;
class MachineInstr;

namespace regvault {
class MachineSecrets;

/// Plain spills and reloads.
using SpillSet = SmallPtrSet<MachineInstr *, 16>;

/// Moves the local variables that receive secrets into registers, where the
/// optimiser has not.
void promoteSecretLocals(Function &F);

/// Remarks on those that are still in memory.
void reportSecretLocals(Function &F);

/// Spills the secrets that registers would hold across calls, and adds the new
/// instructions to Spills.
void spillAcrossCalls(MachineFunction &MF, const MachineSecrets &Secrets,
                      SpillSet &Spills);

/// Replaces each of Spills by its encrypted form.
void encryptSpills(MachineFunction &MF, const SpillSet &Spills);

} // namespace regvault
} // namespace llvm

#endif

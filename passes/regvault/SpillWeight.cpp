// SPDX-License-Identifier: MIT
//
// An encrypted spill costs several plain ones, so the allocator should rather
// spill something else. This is only a hint, asked for at every split, so a
// short search stands in for the exact analysis that follows allocation.

#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/CodeGenHooks.h"

using namespace llvm;
using namespace llvm::regvault;

static constexpr float SecretWeightFactor = 4;
static constexpr unsigned SearchLimit = 16;

static bool isEncrypted(const MachineFunction &MF, Register Reg) {
  return any_of(MF.getRegInfo().use_nodbg_operands(Reg),
                [&](const MachineOperand &Use) {
                  return Backend::get(MF).isEncrypt(*Use.getParent()) &&
                         Use.getOperandNo() == 1;
                });
}

static bool derivesFromDecryption(const MachineFunction &MF, Register Reg) {
  const Backend &B = Backend::get(MF);
  SmallSetVector<Register, SearchLimit> Sources;
  Sources.insert(Reg);
  for (unsigned I = 0; I != Sources.size() && I != SearchLimit; ++I)
    for (const MachineInstr &Def :
         MF.getRegInfo().def_instructions(Sources[I])) {
      if (B.isDecrypt(Def))
        return true;
      if (Def.mayLoad() || B.isEncrypt(Def))
        continue;
      for (const MachineOperand &Use : Def.all_uses())
        if (Use.getReg().isVirtual())
          Sources.insert(Use.getReg());
    }
  return false;
}

float regvault::spillWeightFactor(const MachineFunction &MF,
                                  const LiveInterval &LI,
                                  const LiveIntervals &LIS) {
  // A secret that lives across a call is spilled whatever register it gets.
  if (!holdsSecrets(MF) || LI.isLiveAtIndexes(LIS.getRegMaskSlots()))
    return 1;
  return isEncrypted(MF, LI.reg()) || derivesFromDecryption(MF, LI.reg())
             ? SecretWeightFactor
             : 1;
}

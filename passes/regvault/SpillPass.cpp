// SPDX-License-Identifier: MIT
//
// Chooses the spills to encrypt, and reports the secrets that reach the stack
// in a way that cannot be.

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/CodeGenHooks.h"
#include "llvm/RegVault/MachineSecrets.h"
#include "llvm/RegVault/Spill.h"

using namespace llvm;
using namespace llvm::regvault;

static bool canEncrypt(const MachineInstr &Access) {
  const MachineFunction &MF = *Access.getMF();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  int Slot = 0;
  Register Reg = TII.isStoreToStackSlot(Access, Slot);
  if (!Reg)
    Reg = TII.isLoadFromStackSlot(Access, Slot);
  return Reg && !Access.isBundled() &&
         Backend::get(MF).whole(MF, Reg).Words != 0;
}

static SpillSet selectSpills(const MachineSecrets &Secrets) {
  // A value's stores and reloads must agree on its form in the slot.
  DenseSet<std::pair<unsigned, int>> Unprotected;
  for (auto [Access, Web] : Secrets.SlotAccesses) {
    if (!Secrets.isSecret(Web) || canEncrypt(*Access))
      continue;
    if (Unprotected.empty())
      reportExposure(*Access, "is spilled from a vector register or a group "
                              "of registers");
    Unprotected.insert({Secrets.classOf(Web), *spillSlotOf(*Access)});
  }

  SpillSet Spills;
  for (auto [Access, Web] : Secrets.SlotAccesses)
    if (Secrets.isSecret(Web) &&
        !Unprotected.contains({Secrets.classOf(Web), *spillSlotOf(*Access)}))
      Spills.insert(Access);
  return Spills;
}

/// A debugger would show the ciphertext as the variable's value.
static void hideFromDebugger(MachineFunction &MF, const SpillSet &Spills) {
  DenseSet<int> Encrypted;
  for (const MachineInstr *Spill : Spills)
    Encrypted.insert(*spillSlotOf(*Spill));
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (!MI.isDebugValue())
        continue;
      for (MachineOperand &Operand : MI.debug_operands())
        if (Operand.isFI() && Encrypted.contains(Operand.getIndex()))
          Operand.ChangeToRegister(Register(), /*isDef=*/false);
    }
}

static void protectSpills(MachineFunction &MF) {
  MachineSecrets Secrets(MF);
  for (auto [Store, Web] : Secrets.StackStores)
    if (Secrets.isSecret(Web)) {
      reportExposure(*Store, "is passed on the stack or copied through a "
                             "stack temporary");
      break;
    }

  SpillSet Spills = selectSpills(Secrets);
  spillAcrossCalls(MF, Secrets, Spills);
  if (!Spills.empty()) {
    hideFromDebugger(MF, Spills);
    encryptSpills(MF, Spills);
  }
}

FunctionPass *regvault::createSpillPass() {
  return new SecretsPass<protectSpills>("RegVault spill encryption");
}

bool regvault::holdsSecrets(const MachineFunction &MF) {
  return MF.getFunction().hasFnAttribute(SecretsAttribute);
}

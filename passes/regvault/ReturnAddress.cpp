// SPDX-License-Identifier: MIT
//
// A function that saves its return address encrypts it before the prologue and
// decrypts it after the epilogue. The tweak is a fixed distance from the stack
// pointer at both places, whatever the frame between them looks like.

#include "llvm/CodeGen/CFIInstBuilder.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/CodeGenHooks.h"
#include "llvm/RegVault/Policy.h"
#include "llvm/RegVault/isa.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

class ReturnProtector {
public:
  explicit ReturnProtector(MachineFunction &MF)
      : MF(MF), B(Backend::get(MF)), TRI(*MF.getSubtarget().getRegisterInfo()),
        RA(B.Desc.ReturnAddress), TweakOffset(B.returnTweakOffset(MF)) {}

  void protectPrologue(MachineBasicBlock &MBB);
  void protectEpilogue(MachineBasicBlock &MBB);

private:
  MCRegister takeScratch(LivePhysRegs &Live) const;
  void keepPlainCopy(const Emitter &E, LivePhysRegs &Live) const;
  void withTweak(const Emitter &E, LivePhysRegs &Live, int64_t Offset,
                 function_ref<void(MCRegister)> Emit) const;

  MachineFunction &MF;
  const Backend &B;
  const TargetRegisterInfo &TRI;
  MCRegister RA;
  int64_t TweakOffset;
};

} // namespace

MCRegister ReturnProtector::takeScratch(LivePhysRegs &Live) const {
  for (MCPhysReg Reg : B.Desc.FrameScratch)
    if (Live.available(MF.getRegInfo(), Reg)) {
      Live.addReg(Reg);
      return Reg;
    }
  return {};
}

/// Calls Emit with a register that holds the stack pointer plus Offset.
void ReturnProtector::withTweak(const Emitter &E, LivePhysRegs &Live,
                                int64_t Offset,
                                function_ref<void(MCRegister)> Emit) const {
  MCRegister SP = B.Desc.StackPointer;
  if (Offset == 0)
    return Emit(SP);
  if (MCRegister Tweak = takeScratch(Live)) {
    B.addOffset(E, Tweak, SP, Offset);
    return Emit(Tweak);
  }
  // A shrink-wrapped block may have no register free. Lowering the stack
  // pointer for a moment is harmless; raising it would expose live data to a
  // signal frame.
  if (Offset > 0)
    return refuse(MF.getFunction(), "no register is free to decrypt the "
                                    "return address before this tail call");
  auto Move = [&](int64_t Bytes) {
    B.addOffset(E, SP, SP, Bytes);
    if (MF.needsFrameMoves())
      CFIInstBuilder(E.MBB, E.Before, E.Flag).buildAdjustCFAOffset(-Bytes);
  };
  Move(Offset);
  Emit(SP);
  Move(-Offset);
}

/// The body reads the return address, so bring it back once it has been saved.
void ReturnProtector::keepPlainCopy(const Emitter &E,
                                    LivePhysRegs &Live) const {
  auto Save = find_if(reverse(E.MBB), [&](const MachineInstr &MI) {
    return MI.getFlag(MachineInstr::FrameSetup) && MI.mayStore() &&
           MI.readsRegister(RA, &TRI);
  });
  auto AfterSave = std::next(Save.getReverse());
  for (const MachineInstr &MI : make_range(E.Before, AfterSave))
    for (MCPhysReg Reg : B.Desc.FrameScratch)
      if (MI.modifiesRegister(Reg, &TRI))
        Live.addReg(Reg);

  MCRegister Copy = takeScratch(Live);
  if (!Copy)
    return refuse(MF.getFunction(), "no register is free to keep the plain "
                                    "return address that this function reads");
  E.copy(Copy, RA);
  Emitter{E.MBB, AfterSave, E.DL, E.Flag}.copy(RA, Copy);
}

void ReturnProtector::protectPrologue(MachineBasicBlock &MBB) {
  bool HasCFI = eraseSaveDirectives(MBB, MachineInstr::FrameSetup, RA);
  Emitter E{MBB, MBB.begin(), DebugLoc(), MachineInstr::FrameSetup};
  LivePhysRegs Live(TRI);
  Live.addLiveIns(MBB);

  if (MF.getFrameInfo().isReturnAddressTaken())
    keepPlainCopy(E, Live);
  withTweak(E, Live, TweakOffset, [&](MCRegister Tweak) {
    B.encrypt(E, REGVAULT_KEY_T, RA, RA, Tweak);
    // An unwinder stops at an undefined return address, and would follow the
    // ciphertext otherwise.
    if (HasCFI)
      CFIInstBuilder(MBB, E.Before, E.Flag).buildUndefined(RA);
  });
}

void ReturnProtector::protectEpilogue(MachineBasicBlock &MBB) {
  bool HasCFI = eraseSaveDirectives(MBB, MachineInstr::FrameDestroy, RA);
  auto Exit = MBB.getFirstTerminator();
  Emitter E{MBB, Exit, MBB.findDebugLoc(Exit), MachineInstr::FrameDestroy};
  LivePhysRegs Live(TRI);
  Live.addLiveOuts(MBB);
  for (const MachineInstr &MI : MBB.terminators())
    Live.addUses(MI);

  withTweak(E, Live, TweakOffset - B.poppedBytes(MBB), [&](MCRegister Tweak) {
    B.decrypt(E, REGVAULT_KEY_T, RA, Tweak);
    if (HasCFI)
      CFIInstBuilder(MBB, Exit, E.Flag).buildRestore(RA);
  });
}

bool regvault::encryptsReturnAddress(const MachineFunction &MF) {
  const Backend *B = Backend::find(MF.getTarget().getTargetTriple());
  return B && MF.getSubtarget().hasFeature(B->Desc.Feature) &&
         isProtected(MF.getFunction(), ReturnProtection, /*HasExtension=*/true);
}

bool regvault::canHoldPrologue(const MachineBasicBlock &MBB) {
  // The plain copy needs a free register, which only the entry is sure to have.
  const MachineFunction &MF = *MBB.getParent();
  return MBB.isEntryBlock() || !MF.getFrameInfo().isReturnAddressTaken() ||
         !encryptsReturnAddress(MF);
}

void regvault::protectReturnAddress(MachineFunction &MF,
                                    ArrayRef<MachineBasicBlock *> Saves,
                                    ArrayRef<MachineBasicBlock *> Restores) {
  if (!encryptsReturnAddress(MF))
    return;
  const Backend &B = Backend::get(MF);
  if (B.protectSpecialFrame(MF, Saves, Restores))
    return;
  if (none_of(MF.getFrameInfo().getCalleeSavedInfo(),
              [&](const CalleeSavedInfo &Saved) {
                return Saved.getReg() == B.Desc.ReturnAddress;
              }))
    return;

  ReturnProtector Protector(MF);
  for (MachineBasicBlock *MBB : Saves)
    Protector.protectPrologue(*MBB);
  for (MachineBasicBlock *MBB : Restores)
    Protector.protectEpilogue(*MBB);
}

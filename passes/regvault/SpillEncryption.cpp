// SPDX-License-Identifier: MIT
//
// The encrypted form of a spill: each word under key d, with its own address as
// the tweak, so that slots cannot be exchanged. There is no integrity check: a
// variable that is uninitialised on some path is reloaded without having been
// stored, and that must not trap.

#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/CodeGenHooks.h"
#include "llvm/RegVault/Spill.h"
#include "llvm/RegVault/isa.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

class SpillEncrypter {
public:
  explicit SpillEncrypter(MachineFunction &MF)
      : MF(MF), B(Backend::get(MF)), TII(*MF.getSubtarget().getInstrInfo()) {
    Classes.runOnMachineFunction(MF);
  }

  /// Inserts the encrypted form before Spill. Live is what is live after it.
  void encrypt(MachineInstr &Spill, const LivePhysRegs &Live);

private:
  MCRegister takeScratch(const Emitter &E, const LivePhysRegs &Live);
  void returnBorrowed(const Emitter &E);
  MachineMemOperand *describe(int Slot, unsigned Word,
                              MachineMemOperand::Flags Kind) const;

  MachineFunction &MF;
  const Backend &B;
  const TargetInstrInfo &TII;
  RegisterClassInfo Classes;
  /// The registers that the current spill uses, and the live ones among them.
  SmallVector<MCRegister, 3> Taken;
  SmallVector<MCRegister, 2> Borrowed;
  SmallVector<int, 2> BorrowSlots;
};

} // namespace

/// With no register free, a live one is borrowed. It may be secret too, and the
/// stack pointer is then the only tweak to be had.
MCRegister SpillEncrypter::takeScratch(const Emitter &E,
                                       const LivePhysRegs &Live) {
  auto Candidates =
      make_filter_range(Classes.getOrder(B.Desc.Words), [&](MCPhysReg Reg) {
        return Reg != B.Desc.ReturnAddress && !is_contained(Taken, Reg);
      });
  for (MCPhysReg Reg : Candidates)
    if (Live.available(MF.getRegInfo(), Reg))
      return Taken.emplace_back(Reg);

  MCRegister Reg = *Candidates.begin();
  if (BorrowSlots.size() == Borrowed.size())
    BorrowSlots.push_back(MF.getFrameInfo().CreateSpillStackObject(
        BytesPerWord, Align(BytesPerWord)));
  B.encrypt(E, REGVAULT_KEY_D, Reg, Reg, B.Desc.StackPointer);
  TII.storeRegToStackSlot(E.MBB, E.Before, Reg, /*isKill=*/true,
                          BorrowSlots[Borrowed.size()], B.Desc.Words,
                          Register());
  Borrowed.push_back(Reg);
  return Taken.emplace_back(Reg);
}

void SpillEncrypter::returnBorrowed(const Emitter &E) {
  for (auto [Reg, Slot] : zip_first(Borrowed, BorrowSlots)) {
    TII.loadRegFromStackSlot(E.MBB, E.Before, Reg, Slot, B.Desc.Words,
                             Register());
    B.decrypt(E, REGVAULT_KEY_D, Reg, B.Desc.StackPointer);
  }
  Borrowed.clear();
}

MachineMemOperand *
SpillEncrypter::describe(int Slot, unsigned Word,
                         MachineMemOperand::Flags Kind) const {
  return MF.getMachineMemOperand(
      MachinePointerInfo::getFixedStack(MF, Slot, int64_t{Word} * BytesPerWord),
      Kind, BytesPerWord, Align(BytesPerWord));
}

void SpillEncrypter::encrypt(MachineInstr &Spill, const LivePhysRegs &Live) {
  int Slot = 0;
  Register Stored = TII.isStoreToStackSlot(Spill, Slot);
  auto [Reg, Words] =
      B.whole(MF, Stored ? Stored : TII.isLoadFromStackSlot(Spill, Slot));

  MachineFrameInfo &MFI = MF.getFrameInfo();
  MFI.setObjectSize(
      Slot, std::max(MFI.getObjectSize(Slot), int64_t{Words} * BytesPerWord));
  MFI.setObjectAlignment(
      Slot, std::max(MFI.getObjectAlign(Slot), Align(BytesPerWord)));

  Emitter E{*Spill.getParent(), Spill, Spill.getDebugLoc()};
  Taken = {Reg};
  // The zero register may be outside the class.
  bool IsInteger =
      B.Desc.Words->contains(Reg) || MF.getRegInfo().isConstantPhysReg(Reg);
  bool InPlace = IsInteger && (!Stored || Live.available(MF.getRegInfo(), Reg));
  MCRegister Address = takeScratch(E, Live);
  MCRegister Value = InPlace ? Reg : takeScratch(E, Live);

  for (unsigned Word = 0; Word != Words; ++Word) {
    B.slotAddress(E, Address, Slot, Word * BytesPerWord);
    if (Stored) {
      if (!IsInteger)
        B.readWord(E, Value, Reg, Word);
      B.encrypt(E, REGVAULT_KEY_D, Value, IsInteger ? Reg : Value, Address);
      E.build(B.Desc.StoreWord)
          .addReg(Value)
          .addReg(Address)
          .addImm(0)
          .addMemOperand(describe(Slot, Word, MachineMemOperand::MOStore));
    } else {
      E.build(B.Desc.LoadWord, Value)
          .addReg(Address)
          .addImm(0)
          .addMemOperand(describe(Slot, Word, MachineMemOperand::MOLoad));
      B.decrypt(E, REGVAULT_KEY_D, Value, Address);
      if (!IsInteger)
        B.writeWord(E, Reg, Value, Word);
    }
  }
  // A reload of part of a register may stand for a definition of all of it.
  for (const MachineOperand &Operand : Spill.implicit_operands())
    if (Operand.isReg() && Operand.isDef())
      Spill.getPrevNode()->addRegisterDefined(Operand.getReg(),
                                              &TII.getRegisterInfo());
  returnBorrowed(E);
}

void regvault::encryptSpills(MachineFunction &MF, const SpillSet &Spills) {
  SpillEncrypter Encrypter(MF);
  LivePhysRegs Live;
  for (MachineBasicBlock &MBB : MF) {
    Live.init(*MF.getSubtarget().getRegisterInfo());
    Live.addLiveOuts(MBB);
    // The iterator has moved on by the time that anything is inserted.
    for (MachineInstr &MI : make_early_inc_range(reverse(MBB))) {
      if (MI.isDebugInstr())
        continue;
      if (Spills.contains(&MI))
        Encrypter.encrypt(MI, Live);
      Live.stepBackward(MI);
    }
  }
  for (MachineInstr *Spill : Spills)
    Spill->eraseFromParent();
}

void regvault::protectEmergencySpill(MachineInstr &Store, MachineInstr &Reload,
                                     MCRegister Reg, int FrameIndex) {
  const MachineFunction &MF = *Store.getMF();
  if (!holdsSecrets(MF) || !Backend::get(MF).Desc.Words->contains(Reg))
    return;
  // Whichever register addresses the slot has the same value at both places.
  Register Tweak;
  MF.getSubtarget().getFrameLowering()->getFrameIndexReference(MF, FrameIndex,
                                                               Tweak);
  const Backend &B = Backend::get(MF);
  B.encrypt({*Store.getParent(), Store, Store.getDebugLoc()}, REGVAULT_KEY_D,
            Reg, Reg, Tweak);
  B.decrypt({*Reload.getParent(), std::next(Reload.getIterator()),
             Reload.getDebugLoc()},
            REGVAULT_KEY_D, Reg, Tweak);
}

// SPDX-License-Identifier: MIT
//
// Follows secrets through registers. Memory needs no tracking, since storing a
// secret is an error.

#include "MachinePasses.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace xom;

RegisterFiles::RegisterFiles(const MachineFunction &MF, const Machine &Target)
    : Info(*MF.getSubtarget().getRegisterInfo()) {
  auto Find = [&](StringRef X86, StringRef AArch64, StringRef RISCV) -> File {
    StringRef Name = Target.isX86() ? X86 : Target.isRISCV() ? RISCV : AArch64;
    for (File Class : Info.regclasses())
      if (Name == Info.getRegClassName(Class))
        return Class;
    return nullptr;
  };
  General = Find("GR64_NOSP", "GPR64common", "GPRNoX0");
  Vector = Find("VR512", "FPR128", "VR");
  Mask = Find("VK64", "", "");
  Float = Find("", "", "FPR64");
}

SmallVector<unsigned> RegisterFiles::numbers(File Class, Register Reg) const {
  SmallVector<unsigned> Numbers;
  if (Class && Reg.isPhysical())
    for (MCPhysReg Member : *Class)
      if (Info.regsOverlap(Member, Reg))
        Numbers.push_back(Info.getEncodingValue(Member));
  sort(Numbers);
  return Numbers;
}

Taint::Taint(const MachineFunction &MF, const RegisterFiles &Files, Depth How)
    : Files(&Files), How(How),
      Secret(Files.Info.getNumRegUnits() + MF.getRegInfo().getNumVirtRegs()) {}

SmallVector<unsigned> Taint::slots(Register Reg) const {
  if (Reg.isVirtual())
    return {Files->Info.getNumRegUnits() + Reg.virtRegIndex()};
  SmallVector<unsigned> Units;
  if (Reg && !Files->Info.isConstantPhysReg(Reg))
    for (MCRegUnit Unit : Files->Info.regunits(Reg))
      Units.push_back(static_cast<unsigned>(Unit));
  return Units;
}

void Taint::set(Register Reg, bool IsSecret) {
  for (unsigned Slot : slots(Reg))
    Secret[Slot] = IsSecret;
}

bool Taint::readsSecret(const MachineOperand &Operand) const {
  if (!Operand.isReg())
    return false;
  bool Reads = Operand.readsReg() ||
               (How == Leftovers && Operand.isUse() && Operand.isTied() &&
                !opcodeName(*Operand.getParent()).contains("XOR"));
  return Reads && any_of(slots(Operand.getReg()),
                         [&](unsigned Slot) { return Secret[Slot]; });
}

bool Taint::readsSecret(const MachineInstr &MI) const {
  return any_of(MI.operands(), [&](const MachineOperand &Operand) {
    return readsSecret(Operand);
  });
}

void Taint::step(const MachineInstr &MI) {
  switch (markOf(MI).Kind) {
  case Mark::Site:
  case Mark::Classify:
    return set(markedRegister(MI), true);
  case Mark::Declassify:
    return set(markedRegister(MI), false);
  case Mark::Pin:
    return;
  case Mark::None:
    break;
  }
  if (MI.isBundle() || (MI.isMetaInstruction() && How == Leftovers))
    return;
  bool IsSecret = readsSecret(MI);
  for (const MachineOperand &Result : MI.all_defs())
    set(Result.getReg(), IsSecret);
  // An AArch64 load into one lane of a secret may also advance its pointer.
  if (MI.mayLoad() && opcodeName(MI).ends_with("_POST"))
    set(MI.getOperand(0).getReg(), false);
}

void Taint::walk(
    const MachineFunction &MF, const RegisterFiles &Files, Depth How,
    function_ref<void(const MachineInstr &, const Taint &)> Visit) {
  std::vector<Taint> AtEntry(MF.getNumBlockIDs(), Taint(MF, Files, How));
  ReversePostOrderTraversal<const MachineFunction *> Order(&MF);
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const MachineBasicBlock *Block : Order) {
      Taint State = AtEntry[Block->getNumber()];
      for (const MachineInstr &MI : Block->instrs())
        State.step(MI);
      for (const MachineBasicBlock *Next : Block->successors()) {
        BitVector &Known = AtEntry[Next->getNumber()].Secret;
        BitVector Before = Known;
        Known |= State.Secret;
        Changed |= Known != Before;
      }
    }
  }
  for (const MachineBasicBlock *Block : Order) {
    Taint &State = AtEntry[Block->getNumber()];
    for (const MachineInstr &MI : Block->instrs()) {
      Visit(MI, State);
      State.step(MI);
    }
  }
}

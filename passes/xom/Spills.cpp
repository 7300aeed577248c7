// SPDX-License-Identifier: MIT
//
// A RISC-V stub may run under a kernel that edits its stack, where a changed
// loop counter or constant could give the key away. So public values are
// spilled to floating-point registers, which only the stub can reach.

#include "Diagnostics.h"
#include "MachinePasses.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace xom;

/// The bits that a scalar load or store moves; 0 for any other instruction.
/// The allocator folds an extension into a reload, which makes it narrow.
static unsigned bitsMoved(const MachineInstr &MI) {
  return StringSwitch<unsigned>(opcodeName(MI))
      .Cases({"SD", "LD"}, 64)
      .Cases({"LW", "LWU"}, 32)
      .Cases({"LH", "LHU"}, 16)
      .Cases({"LB", "LBU"}, 8)
      .Default(0);
}

/// The caller-saved floats that the stub has no other use for.
static SmallVector<MCPhysReg> spareFloats(const MachineFunction &MF,
                                          const RegisterFiles &Files) {
  SmallVector<MCPhysReg> Spare;
  for (MCPhysReg Reg : *Files.Float)
    if (!MF.getRegInfo().isPhysRegUsed(Reg) &&
        !Files.Info.isCalleeSavedPhysReg(Reg, MF))
      Spare.push_back(Reg);
  return Spare;
}

static void replaceWithMove(MachineInstr &MI, MCPhysReg Float) {
  auto Build = [&](StringRef Name, Register Result) {
    return BuildMI(*MI.getParent(), MI, MI.getDebugLoc(),
                   instructionNamed(*MI.getMF(), Name), Result);
  };
  Register General = MI.getOperand(0).getReg();
  if (MI.mayStore()) {
    Build("FMV_D_X", Float).add(MI.getOperand(0));
  } else {
    Build("FMV_X_D", General).addReg(Float);
    if (unsigned Excess = 64 - bitsMoved(MI))
      for (StringRef Shift :
           {"SLLI", opcodeName(MI).ends_with("U") ? "SRLI" : "SRAI"})
        Build(Shift, General).addReg(General).addImm(Excess);
  }
  MI.eraseFromParent();
}

void xom::spillToFloats(MachineFunction &MF, const Machine &Target,
                        Violations &Found) {
  RegisterFiles Files(MF, Target);
  MachineFrameInfo &Frame = MF.getFrameInfo();
  SmallVector<MCPhysReg> Spare = spareFloats(MF, Files);
  DenseMap<int, MCPhysReg> Homes;
  SmallVector<MachineInstr *> Moves;
  for (MachineBasicBlock &Block : MF) {
    for (MachineInstr &MI : Block) {
      if (!bitsMoved(MI) || !MI.getOperand(1).isFI())
        continue;
      int Slot = MI.getOperand(1).getIndex();
      if (!Frame.isSpillSlotObjectIndex(Slot))
        continue;
      if (!Homes.contains(Slot) && Homes.size() == Spare.size()) {
        Found.OutOfRegisters = true;
        append(Found.Errors,
               errorAt(MI, "out of registers: a RISC-V stub can spill only " +
                               Twine(Spare.size()) +
                               " public values, as it cannot trust its stack; "
                               "keep fewer values live"));
        return;
      }
      if (!Homes.contains(Slot))
        Homes.try_emplace(Slot, Spare[Homes.size()]);
      Moves.push_back(&MI);
    }
  }

  for (MachineInstr *MI : Moves)
    replaceWithMove(*MI, Homes[MI->getOperand(1).getIndex()]);
  SmallDenseSet<int> Shared;
  for (MachineBasicBlock &Block : MF) {
    for (MCPhysReg Float : make_second_range(Homes))
      Block.addLiveIn(Float);
    Block.sortUniqueLiveIns();
    // The allocator may have shared a slot with a float, which checkRules
    // will refuse.
    for (const MachineInstr &MI : Block)
      for (const MachineOperand &Operand : MI.operands())
        if (Operand.isFI() && Homes.contains(Operand.getIndex()))
          Shared.insert(Operand.getIndex());
  }
  for (int Slot : make_first_range(Homes))
    if (!Shared.contains(Slot))
      Frame.RemoveStackObject(Slot);
}

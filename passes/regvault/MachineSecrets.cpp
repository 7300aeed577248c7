// SPDX-License-Identifier: MIT

#include "llvm/RegVault/MachineSecrets.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/Cipher.h"
#include "llvm/RegVault/Policy.h"
#include "llvm/RegVault/isa.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::regvault;

std::optional<int> regvault::spillSlotOf(const MachineInstr &MI) {
  const MachineFrameInfo &MFI = MI.getMF()->getFrameInfo();
  for (const MachineOperand &Operand : MI.operands())
    if (Operand.isFI() && Operand.getIndex() >= 0 &&
        MFI.isSpillSlotObjectIndex(Operand.getIndex()))
      return Operand.getIndex();
  return std::nullopt;
}

/// Whether Reg keeps its value across a call.
static bool survives(MCRegister Reg, const MachineInstr &Call) {
  const TargetRegisterInfo &TRI =
      *Call.getMF()->getSubtarget().getRegisterInfo();
  return none_of(const_mi_bundle_ops(Call), [&](const MachineOperand &Operand) {
    if (Operand.isRegMask())
      return Operand.clobbersPhysReg(Reg);
    return Operand.isReg() && Operand.isDef() &&
           TRI.regsOverlap(Operand.getReg(), Reg);
  });
}

/// Whether F has secrets that the program asked for, unlike function pointers,
/// which ordinary C is full of.
static bool hasMarkedSecrets(const Function &F) {
  return F.hasFnAttribute(SensitiveFunction) ||
         any_of(instructions(F), [](const Instruction &I) {
           std::optional<CipherOperation> Cipher = matchCipher(&I);
           return Cipher && Cipher->Key != REGVAULT_KEY_A &&
                  Cipher->Key != REGVAULT_KEY_T;
         });
}

void regvault::reportExposure(const MachineInstr &MI, const Twine &How) {
  const Function &F = MI.getMF()->getFunction();
  std::string Message =
      ("regvault-spill cannot protect a sensitive value in '" + F.getName() +
       "' that " + How)
          .str();
  if (hasMarkedSecrets(F))
    return F.getContext().diagnose(
        DiagnosticInfoOptimizationFailure(F, MI.getDebugLoc(), Message));
  F.getContext().diagnose(OptimizationRemarkMissed("regvault", "Exposure",
                                                   MI.getDebugLoc(), &F.front())
                          << Message);
}

/// Whether MI stores to a stack argument or to a temporary that the program did
/// not declare.
static bool storesToHiddenStack(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  return any_of(MI.memoperands(), [&](const MachineMemOperand *Access) {
    const PseudoSourceValue *Where = Access->getPseudoValue();
    if (!Access->isStore() || !Where)
      return false;
    const auto *Object = dyn_cast<FixedStackPseudoSourceValue>(Where);
    if (!Object)
      return Where->isStack();
    int Index = Object->getFrameIndex();
    return !MF.getFrameInfo().isSpillSlotObjectIndex(Index) &&
           !MF.getFrameInfo().getObjectAllocation(Index);
  });
}

/// Prologues and epilogues handle the caller's values, never this function's.
static bool isFrameCode(const MachineInstr &MI) {
  return MI.getFlag(MachineInstr::FrameSetup) ||
         MI.getFlag(MachineInstr::FrameDestroy);
}

MachineSecrets::MachineSecrets(MachineFunction &MF)
    : MF(MF), AllSecret(MF.getFunction().hasFnAttribute(SensitiveFunction)),
      Webs(MF, Graph) {
  for (MachineBasicBlock &MBB : MF) {
    findCrossings(MBB);
    for (MachineInstr &MI : MBB.instrs()) {
      while (!Upcoming.empty() && Upcoming.back().Call == &MI) {
        Crossings.push_back(Upcoming.pop_back_val());
        Crossings.back().Web = Webs.read(MBB, Crossings.back().L);
      }
      if (!MI.isDebugInstr() && !MI.isBundle())
        visit(MI);
    }
  }
  Arguments = Webs.finish();
  Graph.solve();
}

void MachineSecrets::findCrossings(MachineBasicBlock &MBB) {
  // Once the frame is laid out, the spill pass has dealt with them.
  if (MF.getFrameInfo().isCalleeSavedInfoValid())
    return;
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  LivePhysRegs Live(TRI);
  Live.addLiveOuts(MBB);
  for (MachineInstr &MI : reverse(MBB)) {
    if (MI.isDebugInstr())
      continue;
    if (MI.isCall() && !MI.isReturn()) {
      SmallMapVector<Location, MCRegister, 8> Widest;
      for (MCPhysReg Reg : Live) {
        SmallVector<Location, 2> Locations = locationsOf(MF, Reg);
        if (Locations.size() != 1 || !survives(Reg, MI))
          continue;
        MCRegister &Known = Widest[Locations.front()];
        if (!Known || TRI.isSuperRegister(Known, Reg))
          Known = Reg;
      }
      for (auto [L, Reg] : Widest)
        Upcoming.push_back({&MI, L, Reg, 0});
    }
    Live.stepBackward(MI);
  }
}

MachineSecrets::Node MachineSecrets::accessSlot(const MachineInstr &MI,
                                                int Index) {
  // Unoptimised code gives each value that outlives a block a slot of its own.
  // Following all of those through all blocks would take quadratic time.
  if (MF.getTarget().getOptLevel() == CodeGenOptLevel::None) {
    auto [Slot, IsNew] = UnsharedSlots.try_emplace(Index);
    if (IsNew)
      Slot->second = Graph.add();
    return Slot->second;
  }
  Location L = locationOfSlot(MF, Index);
  return MI.mayStore() && !MI.mayLoad() ? Webs.write(*MI.getParent(), L)
                                        : Webs.read(*MI.getParent(), L);
}

void MachineSecrets::visit(MachineInstr &MI) {
  const Backend &B = Backend::get(MF);
  const MachineBasicBlock &MBB = *MI.getParent();
  SmallVector<Node> Inputs;
  SmallVector<Node> TiedInputs;
  for (const MachineOperand &Use : MI.all_uses()) {
    if (Use.isUndef())
      continue;
    for (Location L : locationsOf(MF, Use.getReg())) {
      Node Web = Webs.read(MBB, L);
      Inputs.push_back(Web);
      if (Use.isTied())
        TiedInputs.push_back(Web);
      if (B.isEncrypt(MI) && Use.getOperandNo() == 1 && !isFrameCode(MI))
        Graph.markSecret(Web);
    }
  }

  if (std::optional<int> Index = spillSlotOf(MI)) {
    Node Slot = accessSlot(MI, *Index);
    SlotAccesses.emplace_back(&MI, Slot);
    for (Node Input : Inputs)
      Graph.join(Input, Slot);
    return writeResults(MI, Slot, Slot);
  }
  if (MI.isCall() || B.isEncrypt(MI) || B.isDecrypt(MI))
    return writeResults(MI, {}, {});
  if (MI.isInlineAsm() || !MI.mayLoadOrStore())
    return writeResults(MI, Inputs, Inputs);

  if (storesToHiddenStack(MI))
    for (Node Input : Inputs)
      StackStores.emplace_back(&MI, Input);
  writeResults(MI, {}, TiedInputs);
}

/// A result that is tied to an input, such as an address that a load advances,
/// is computed from TiedSources, and any other from Sources.
void MachineSecrets::writeResults(const MachineInstr &MI,
                                  ArrayRef<Node> Sources,
                                  ArrayRef<Node> TiedSources) {
  for (const MachineOperand &Def : MI.all_defs())
    for (Location L : locationsOf(MF, Def.getReg())) {
      // An instruction may name a location twice, in two widths.
      if (Writes.contains({&MI, L}))
        continue;
      Node Result = Webs.write(*MI.getParent(), L);
      if (isFrameCode(MI))
        continue;
      Writes[{&MI, L}] = Result;
      Graph.compute(Result, Def.isTied() ? TiedSources : Sources);
      if (Backend::get(MF).isDecrypt(MI))
        Graph.markSecret(Result);
    }
}

bool MachineSecrets::writesSecret(const MachineInstr &MI, Location L) const {
  auto Write = Writes.find({&MI, L});
  if (Write == Writes.end())
    return false;
  return Graph.isSecret(Write->second) ||
         (AllSecret && !Backend::get(MF).isEncrypt(MI));
}

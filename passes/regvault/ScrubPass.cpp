// SPDX-License-Identifier: MIT
//
// A dead secret stays in its register until something overwrites it, and other
// code may store that register: a callee that preserves it, a variadic
// function, setjmp. So every call and return first zeroes the dead secrets.

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/CodeGenHooks.h"
#include "llvm/RegVault/MachineSecrets.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

class Scrubber {
public:
  explicit Scrubber(MachineFunction &MF);
  void run();

private:
  /// A set of locations.
  using Locations = BitVector;

  void findLiveAtExits(const MachineBasicBlock &MBB);
  Locations walk(MachineBasicBlock &MBB, bool Insert);
  void leave(MachineInstr &Exit, Locations &Secret, bool Insert);

  MachineFunction &MF;
  const Backend &B;
  const TargetRegisterInfo &TRI;
  MachineSecrets Secrets;
  /// What may hold a secret at the start of each block.
  std::vector<Locations> AtStart;
  DenseMap<const MachineInstr *, Locations> LiveAtExit;
  bool Warned = false;
};

} // namespace

static bool isExit(const MachineInstr &MI) {
  return MI.isCall() || MI.isReturn();
}

Scrubber::Scrubber(MachineFunction &MF)
    : MF(MF), B(Backend::get(MF)), TRI(*MF.getSubtarget().getRegisterInfo()),
      Secrets(MF),
      AtStart(MF.getNumBlockIDs(), Locations(TRI.getNumRegUnits())) {}

void Scrubber::findLiveAtExits(const MachineBasicBlock &MBB) {
  LivePhysRegs Live(TRI);
  Live.addLiveOuts(MBB);
  for (const MachineInstr &MI : reverse(MBB)) {
    if (MI.isDebugInstr())
      continue;
    Live.stepBackward(MI);
    if (!isExit(MI))
      continue;
    Locations &Set = LiveAtExit[&MI];
    Set.resize(TRI.getNumRegUnits());
    auto Add = [&](MCRegister Reg) {
      for (Location L : locationsOf(MF, Reg))
        Set.set(L);
    };
    for_each(Live, Add);
    // A call overwrites it, and a return reads it without saying so.
    Add(B.Desc.ReturnAddress);
    // A tail call's register mask hides that the caller wants these back.
    if (MI.isReturn())
      for (const MCPhysReg *Reg = MF.getRegInfo().getCalleeSavedRegs(); *Reg;
           ++Reg)
        Add(*Reg);
  }
}

void Scrubber::leave(MachineInstr &Exit, Locations &Secret, bool Insert) {
  const Locations &Live = LiveAtExit.find(&Exit)->second;
  for (Location L : Secret.set_bits()) {
    // An argument or a call's target may still be there when the call returns.
    if (Live[L])
      continue;
    Secret.reset(L);
    if (!Insert)
      continue;
    if (WholeRegister Whole = B.whole(MF, registerAt(MF, L)); Whole.Words != 0)
      B.clear({*Exit.getParent(), Exit, Exit.getDebugLoc()}, Whole.Reg);
    else if (!std::exchange(Warned, true))
      reportExposure(Exit, "is left in a vector register");
  }
}

/// Returns what may hold a secret at the end of MBB.
Scrubber::Locations Scrubber::walk(MachineBasicBlock &MBB, bool Insert) {
  Locations Secret = AtStart[MBB.getNumber()];
  for (MachineInstr &MI : MBB.instrs()) {
    if (!MI.isInsideBundle() && isExit(MI))
      leave(MI, Secret, Insert);
    if (MI.isBundle() || MI.isDebugInstr())
      continue;
    for (const MachineOperand &Def : MI.all_defs())
      for (Location L : locationsOf(MF, Def.getReg()))
        // These emit no code, so the register keeps what it held.
        if (!MI.isImplicitDef() && !MI.isKill())
          Secret[L] = Secrets.writesSecret(MI, L);
  }
  return Secret;
}

void Scrubber::run() {
  for (auto [L, Web] : Secrets.Arguments)
    if (Secrets.isSecret(Web))
      AtStart[MF.front().getNumber()].set(L);

  ReversePostOrderTraversal<MachineFunction *> Blocks(&MF);
  for (const MachineBasicBlock *MBB : Blocks)
    findLiveAtExits(*MBB);

  for (bool Grew = true; std::exchange(Grew, false);)
    for (MachineBasicBlock *MBB : Blocks) {
      Locations AtEnd = walk(*MBB, /*Insert=*/false);
      for (const MachineBasicBlock *Successor : MBB->successors()) {
        Locations &Next = AtStart[Successor->getNumber()];
        Grew |= AtEnd.test(Next);
        Next |= AtEnd;
      }
    }

  for (MachineBasicBlock *MBB : Blocks)
    walk(*MBB, /*Insert=*/true);
}

static void scrub(MachineFunction &MF) { Scrubber(MF).run(); }

FunctionPass *regvault::createScrubPass() {
  return new SecretsPass<scrub>("RegVault register scrub");
}

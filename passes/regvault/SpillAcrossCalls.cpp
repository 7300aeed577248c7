// SPDX-License-Identifier: MIT
//
// A callee saves the registers that it must preserve without knowing what they
// hold, so a secret waits out each call in a spill slot instead.
//
// The calls cut a secret's life into stretches. A stretch that does not touch
// the value needs no reload, and one that does not change it needs no store:
// between two calls, nothing is decrypted only to be encrypted again.

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/MachineSecrets.h"
#include "llvm/RegVault/Spill.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

class CallSpiller {
public:
  CallSpiller(MachineFunction &MF, SpillSet &Spills)
      : MF(MF), B(Backend::get(MF)), TII(*MF.getSubtarget().getInstrInfo()),
        Spills(Spills), Webs(MF, Stretches) {}

  void run(const MachineSecrets &Secrets);

private:
  using Node = SecretGraph::Node;

  /// A call that ends one stretch and starts another.
  struct Cut {
    MachineInstr *Call;
    Location L;
    MCRegister Reg;
    Node Before = 0;
    Node After = 0;
  };

  /// A register at a landing pad, which an unwinding call leads to.
  struct Landing {
    MachineBasicBlock *Pad;
    Location L;
    MCRegister Reg;
    Node Stretch;
  };

  void selectCuts(const MachineSecrets &Secrets);
  void findStretches();
  void noteLandings(MachineBasicBlock &Pad);
  void insertSpills();
  int slotFor(Location L, bool Private);
  void store(MachineInstr &Call, MCRegister Reg, int Slot);
  void reload(MachineBasicBlock &MBB, MachineBasicBlock::iterator Before,
              MCRegister Reg, int Slot);

  MachineFunction &MF;
  const Backend &B;
  const TargetInstrInfo &TII;
  SpillSet &Spills;
  SecretGraph Stretches;
  WebBuilder Webs;
  SmallVector<Cut> Cuts;
  SmallVector<Landing> Landings;
  SmallVector<Node> Reads;
  SmallVector<Node> Changes;
  DenseMap<Location, int> Slots;
};

} // namespace

/// After a longjmp such a call returns again, when a shared slot may long since
/// hold something else.
static bool returnsTwice(const MachineInstr &Call) {
  return Call.getMF()->exposesReturnsTwice() &&
         any_of(Call.operands(), [](const MachineOperand &Operand) {
           const auto *Callee = Operand.isGlobal()
                                    ? dyn_cast<Function>(Operand.getGlobal())
                                    : nullptr;
           return Callee && Callee->hasFnAttribute(Attribute::ReturnsTwice);
         });
}

/// The live-in lists are rebuilt from nothing, since in a loop a stale entry
/// would keep itself alive.
static void rebuildLiveIns(MachineFunction &MF) {
  SmallVector<MachineBasicBlock *> Blocks(post_order(&MF));
  for (MachineBasicBlock *MBB : Blocks)
    MBB->clearLiveIns();
  fullyRecomputeLiveIns(Blocks);
}

void CallSpiller::selectCuts(const MachineSecrets &Secrets) {
  // A value is spilled at all of its calls or at none.
  DenseSet<std::pair<unsigned, Location>> Unprotected;
  for (const MachineSecrets::Crossing &C : Secrets.Crossings)
    if (Secrets.isSecret(C.Web) && B.whole(MF, C.Reg).Words == 0 &&
        Unprotected.insert({Secrets.classOf(C.Web), C.L}).second)
      reportExposure(*C.Call, "stays in a vector register across a call");

  for (const MachineSecrets::Crossing &C : Secrets.Crossings)
    if (Secrets.isSecret(C.Web) &&
        !Unprotected.contains({Secrets.classOf(C.Web), C.L}))
      Cuts.push_back({C.Call, C.L, B.whole(MF, C.Reg).Reg});
}

void CallSpiller::noteLandings(MachineBasicBlock &Pad) {
  const TargetLowering &TLI = *MF.getSubtarget().getTargetLowering();
  const Constant *Personality = MF.getFunction().getPersonalityFn();
  for (const MachineBasicBlock::RegisterMaskPair &LiveIn : Pad.liveins_dbg()) {
    Register Reg = B.whole(MF, LiveIn.PhysReg).Reg;
    if (Reg == TLI.getExceptionPointerRegister(Personality) ||
        Reg == TLI.getExceptionSelectorRegister(Personality))
      continue;
    for (Location L : locationsOf(MF, Reg))
      Landings.push_back({&Pad, L, Reg, Webs.read(Pad, L)});
  }
}

void CallSpiller::findStretches() {
  Cut *Next = Cuts.begin();
  for (MachineBasicBlock &MBB : MF) {
    if (MBB.isEHPad())
      noteLandings(MBB);
    for (MachineInstr &MI : MBB.instrs()) {
      if (MI.isDebugInstr())
        continue;
      for (const MachineOperand &Use : MI.all_uses())
        if (!Use.isUndef())
          for (Location L : locationsOf(MF, Use.getReg()))
            Reads.push_back(Webs.read(MBB, L));
      for (; Next != Cuts.end() && Next->Call == &MI; ++Next) {
        Next->Before = Webs.read(MBB, Next->L);
        Next->After = Webs.write(MBB, Next->L);
        if (returnsTwice(MI)) {
          Reads.push_back(Next->Before);
          Changes.push_back(Next->After);
        }
      }
      for (const MachineOperand &Def : MI.all_defs())
        for (Location L : locationsOf(MF, Def.getReg()))
          Changes.push_back(Webs.write(MBB, L));
    }
  }
  append_range(Changes, make_second_range(Webs.finish()));
  Stretches.solve();
}

int CallSpiller::slotFor(Location L, bool Private) {
  auto Create = [&] {
    return MF.getFrameInfo().CreateSpillStackObject(BytesPerWord,
                                                    Align(BytesPerWord));
  };
  if (Private)
    return Create();
  auto [Slot, IsNew] = Slots.try_emplace(L);
  if (IsNew)
    Slot->second = Create();
  return Slot->second;
}

void CallSpiller::store(MachineInstr &Call, MCRegister Reg, int Slot) {
  TII.storeRegToStackSlot(*Call.getParent(), Call, Reg, /*isKill=*/false, Slot,
                          TII.getRegisterInfo().getMinimalPhysRegClass(Reg),
                          Register());
  Spills.insert(Call.getPrevNode());
}

void CallSpiller::reload(MachineBasicBlock &MBB,
                         MachineBasicBlock::iterator Before, MCRegister Reg,
                         int Slot) {
  TII.loadRegFromStackSlot(MBB, Before, Reg, Slot,
                           TII.getRegisterInfo().getMinimalPhysRegClass(Reg),
                           Register());
  Spills.insert(&*std::prev(Before));
}

void CallSpiller::insertSpills() {
  BitVector Changed(Stretches.classCount());
  for (Node N : Changes)
    Changed.set(Stretches.classOf(N));
  // A stretch that ends in stores needs the value on every path into it.
  BitVector Needed = Changed;
  for (Node N : Reads)
    Needed.set(Stretches.classOf(N));

  BitVector Reloaded(Stretches.classCount());
  for (const Cut &C : Cuts) {
    bool Private = returnsTwice(*C.Call);
    int Slot = slotFor(C.L, Private);
    if (Private || Changed[Stretches.classOf(C.Before)])
      store(*C.Call, C.Reg, Slot);
    if (!Needed[Stretches.classOf(C.After)])
      continue;
    // A callee may pop its arguments, so slots are out of reach until the call
    // frame has been closed.
    MachineBasicBlock &MBB = *C.Call->getParent();
    auto After = next_nodbg(MachineBasicBlock::iterator(C.Call), MBB.end());
    bool ClosesFrame = After != MBB.end() &&
                       After->getOpcode() == TII.getCallFrameDestroyOpcode();
    reload(MBB, std::next(ClosesFrame ? After : C.Call), C.Reg, Slot);
    Reloaded.set(Stretches.classOf(C.After));
  }

  for (const Landing &L : Landings)
    if (Reloaded[Stretches.classOf(L.Stretch)])
      reload(*L.Pad, L.Pad->SkipPHIsAndLabels(L.Pad->begin()), L.Reg,
             slotFor(L.L, /*Private=*/false));
}

void CallSpiller::run(const MachineSecrets &Secrets) {
  selectCuts(Secrets);
  if (Cuts.empty())
    return;
  findStretches();
  insertSpills();
  rebuildLiveIns(MF);
}

void regvault::spillAcrossCalls(MachineFunction &MF,
                                const MachineSecrets &Secrets,
                                SpillSet &Spills) {
  CallSpiller(MF, Spills).run(Secrets);
}

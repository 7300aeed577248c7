// SPDX-License-Identifier: MIT

#include "llvm/RegVault/ValueWebs.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;
using namespace llvm::regvault;

SmallVector<Location, 2> regvault::locationsOf(const MachineFunction &MF,
                                               Register Reg) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  SmallVector<Location, 2> Locations;
  if (Reg.isPhysical() && MRI.isAllocatable(Reg))
    for (MCRegUnit Unit : TRI.regunits(Reg))
      if (!TRI.isArtificialRegUnit(Unit))
        Locations.push_back(static_cast<Location>(Unit));
  return Locations;
}

Location regvault::locationOfSlot(const MachineFunction &MF, int FrameIndex) {
  return MF.getSubtarget().getRegisterInfo()->getNumRegUnits() + FrameIndex;
}

MCRegister regvault::registerAt(const MachineFunction &MF, Location L) {
  return *MCRegUnitRootIterator(static_cast<MCRegUnit>(L),
                                MF.getSubtarget().getRegisterInfo());
}

WebBuilder::Node WebBuilder::read(const MachineBasicBlock &MBB, Location L) {
  auto [Entry, IsLiveIn] = AtEnd[MBB.getNumber()].try_emplace(L);
  if (IsLiveIn) {
    Entry->second = Graph.add();
    Pending.push_back({&MBB, L, Entry->second});
  }
  return Entry->second;
}

WebBuilder::Node WebBuilder::write(const MachineBasicBlock &MBB, Location L) {
  return AtEnd[MBB.getNumber()][L] = Graph.add();
}

SmallVector<std::pair<Location, WebBuilder::Node>> WebBuilder::finish() {
  SmallVector<std::pair<Location, Node>> AtEntry;
  while (!Pending.empty()) {
    auto [MBB, L, Web] = Pending.pop_back_val();
    if (MBB->isEntryBlock())
      AtEntry.emplace_back(L, Web);
    for (const MachineBasicBlock *Pred : MBB->predecessors()) {
      auto [Entry, PassesThrough] =
          AtEnd[Pred->getNumber()].try_emplace(L, Web);
      if (PassesThrough)
        Pending.push_back({Pred, L, Web});
      else
        Graph.join(Entry->second, Web);
    }
  }
  return AtEntry;
}

// SPDX-License-Identifier: MIT
//
// Recovers values from allocated code: a web is every write to a register or
// spill slot together with the reads that it reaches. Working from the final
// code, rather than inside an allocator, covers every allocator and whatever
// splitting, hoisting and slot sharing it did.

#ifndef LLVM_REGVAULT_VALUEWEBS_H
#define LLVM_REGVAULT_VALUEWEBS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/RegVault/SecretGraph.h"

namespace llvm::regvault {

/// A register unit, which all the widths of one register share, or a spill
/// slot.
using Location = unsigned;

/// None for a register that never holds a value, such as sp or the flags.
SmallVector<Location, 2> locationsOf(const MachineFunction &MF, Register Reg);
Location locationOfSlot(const MachineFunction &MF, int FrameIndex);
/// The narrowest register at a location.
MCRegister registerAt(const MachineFunction &MF, Location L);

/// Told each block's reads and writes in order, joins them into webs.
class WebBuilder {
public:
  using Node = SecretGraph::Node;

  WebBuilder(const MachineFunction &MF, SecretGraph &Graph)
      : Graph(Graph), AtEnd(MF.getNumBlockIDs()) {}

  Node read(const MachineBasicBlock &MBB, Location L);
  Node write(const MachineBasicBlock &MBB, Location L);

  /// Follows the reads back across blocks, and returns the webs that reach the
  /// function's entry.
  SmallVector<std::pair<Location, Node>> finish();

private:
  struct LiveIn {
    const MachineBasicBlock *MBB;
    Location L;
    Node Web;
  };

  SecretGraph &Graph;
  std::vector<DenseMap<Location, Node>> AtEnd;
  SmallVector<LiveIn> Pending;
};

} // namespace llvm::regvault

#endif

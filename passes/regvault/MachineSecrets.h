// SPDX-License-Identifier: MIT
//
// Finds the registers and spill slots that hold secrets in allocated code. The
// plaintext of each cipher operation is secret, and so are its copies and what
// is computed from it. A value loaded through a secret address is not.

#ifndef LLVM_REGVAULT_MACHINESECRETS_H
#define LLVM_REGVAULT_MACHINESECRETS_H

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/RegVault/CodeGenHooks.h"
#include "llvm/RegVault/ValueWebs.h"

namespace llvm::regvault {

/// The spill slot that MI reads or writes, if any.
std::optional<int> spillSlotOf(const MachineInstr &MI);

/// Reports that a secret may reach memory in clear at MI.
void reportExposure(const MachineInstr &MI, const Twine &How);

class MachineSecrets {
public:
  using Node = SecretGraph::Node;

  /// A value that is in a register before a call and is used after it.
  struct Crossing {
    MachineInstr *Call;
    Location L;
    /// The widest live register at that location.
    MCRegister Reg;
    Node Web;
  };

  explicit MachineSecrets(MachineFunction &MF);

  bool isSecret(Node Web) const { return AllSecret || Graph.isSecret(Web); }
  unsigned classOf(Node Web) const { return Graph.classOf(Web); }

  /// Whether MI writes a secret to L.
  bool writesSecret(const MachineInstr &MI, Location L) const;

  /// Each list is in layout order, and includes values that are not secret.
  SmallVector<std::pair<Location, Node>> Arguments;
  SmallVector<std::pair<MachineInstr *, Node>> SlotAccesses;
  /// Stores to stack arguments and to the code generator's own temporaries.
  SmallVector<std::pair<MachineInstr *, Node>> StackStores;
  SmallVector<Crossing> Crossings;

private:
  void findCrossings(MachineBasicBlock &MBB);
  void visit(MachineInstr &MI);
  Node accessSlot(const MachineInstr &MI, int Index);
  void writeResults(const MachineInstr &MI, ArrayRef<Node> Sources,
                    ArrayRef<Node> TiedSources);

  MachineFunction &MF;
  bool AllSecret;
  SecretGraph Graph;
  WebBuilder Webs;
  DenseMap<std::pair<const MachineInstr *, Location>, Node> Writes;
  /// The slots that hold one value for the whole function.
  DenseMap<int, Node> UnsharedSlots;
  /// The current block's crossings that have no web yet, last first.
  SmallVector<Crossing> Upcoming;
};

/// A pass that calls Protect on each function that holds secrets.
template <void Protect(MachineFunction &)>
class SecretsPass : public MachineFunctionPass {
public:
  explicit SecretsPass(StringRef Name) : MachineFunctionPass(ID), Name(Name) {}

  StringRef getPassName() const override { return Name; }

protected:
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (!holdsSecrets(MF))
      return false;
    Protect(MF);
    return true;
  }

private:
  static inline char ID = 0;
  StringRef Name;
};

} // namespace llvm::regvault

#endif

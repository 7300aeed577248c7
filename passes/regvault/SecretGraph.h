// SPDX-License-Identifier: MIT
//
// Decides which values are secret. Copies of a value are one class, and secrecy
// spreads from a class to whatever is computed from it.

#ifndef LLVM_REGVAULT_SECRETGRAPH_H
#define LLVM_REGVAULT_SECRETGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"

namespace llvm::regvault {

class SecretGraph {
public:
  using Node = unsigned;

  Node add();
  void join(Node A, Node B) { Classes.join(A, B); }
  void markSecret(Node N) { Roots.push_back(N); }

  /// Records an operation. One with a single input counts as a copy, since the
  /// input reveals the result.
  void compute(Node Result, ArrayRef<Node> Inputs);

  /// Ends construction; the queries below are valid from here on.
  void solve();
  unsigned classOf(Node N) const { return Classes[N]; }
  unsigned classCount() const { return Classes.getNumClasses(); }
  bool isSecret(Node N) const { return Secret[classOf(N)]; }

private:
  unsigned Size = 0;
  IntEqClasses Classes;
  SmallVector<std::pair<Node, Node>, 0> Flows;
  SmallVector<Node> Roots;
  BitVector Secret;
};

} // namespace llvm::regvault

#endif

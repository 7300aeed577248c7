// SPDX-License-Identifier: MIT

#include "llvm/RegVault/SecretGraph.h"

using namespace llvm;
using namespace llvm::regvault;

SecretGraph::Node SecretGraph::add() {
  Classes.grow(Size + 1);
  return Size++;
}

void SecretGraph::compute(Node Result, ArrayRef<Node> Inputs) {
  if (!Inputs.empty() && all_equal(Inputs))
    return join(Result, Inputs.front());
  for (Node Input : Inputs)
    Flows.emplace_back(Input, Result);
}

void SecretGraph::solve() {
  Classes.compress();
  Secret.resize(classCount());
  std::vector<SmallVector<Node, 2>> Derived(classCount());
  for (auto [Input, Result] : Flows)
    Derived[classOf(Input)].push_back(Result);

  while (!Roots.empty()) {
    unsigned Class = classOf(Roots.pop_back_val());
    if (Secret[Class])
      continue;
    Secret.set(Class);
    append_range(Roots, Derived[Class]);
  }
}

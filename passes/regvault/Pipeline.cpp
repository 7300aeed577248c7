// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Pipeline.h"
#include "llvm/Pass.h"

using namespace llvm;

void regvault::registerPasses(PassBuilder &PB) {}
namespace {
struct Expand : FunctionPass {
  static inline char ID;
  Expand() : FunctionPass(ID) {}
  bool runOnFunction(Function &) override { return false; }
};
} // namespace
FunctionPass *regvault::createExpandPass() { return new Expand; }

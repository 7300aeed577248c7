// SPDX-License-Identifier: MIT
//
// Unoptimised code keeps every variable on the stack, in clear. The variables
// that receive a secret are promoted to registers, whose spills are encrypted;
// the others stay where a debugger expects them.

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/RegVault/Cipher.h"
#include "llvm/RegVault/Policy.h"
#include "llvm/RegVault/SecretGraph.h"
#include "llvm/RegVault/Spill.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

/// An alloca's node stands for its contents; its address is never secret.
class LocalSecrets {
public:
  explicit LocalSecrets(Function &F)
      : AllSecret(F.hasFnAttribute(SensitiveFunction)) {
    for (Instruction &I : instructions(F)) {
      if (auto *Local = dyn_cast<AllocaInst>(&I))
        Locals.emplace_back(Local, nodeOf(Local));
      else
        visit(I);
    }
    Graph.solve();
  }

  SmallVector<AllocaInst *> locals(bool Secret) const {
    SmallVector<AllocaInst *> Chosen;
    for (auto [Local, Node] : Locals)
      if ((AllSecret || Graph.isSecret(Node)) == Secret)
        Chosen.push_back(Local);
    return Chosen;
  }

private:
  using Node = SecretGraph::Node;

  Node nodeOf(const Value *V) {
    auto [Entry, IsNew] = Nodes.try_emplace(V);
    if (IsNew)
      Entry->second = Graph.add();
    return Entry->second;
  }

  static bool isTracked(const Value *V) {
    return isa<Instruction, Argument>(V) && !isa<AllocaInst>(V);
  }

  static const Value *localAt(const Value *Address) {
    return dyn_cast<AllocaInst>(getUnderlyingObject(Address));
  }

  void join(const Value *A, const Value *B) {
    if (A && B)
      Graph.join(nodeOf(A), nodeOf(B));
  }

  void visit(Instruction &I);

  bool AllSecret;
  SecretGraph Graph;
  DenseMap<const Value *, Node> Nodes;
  SmallVector<std::pair<AllocaInst *, Node>> Locals;
};

} // namespace

void LocalSecrets::visit(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return join(Load, localAt(Load->getPointerOperand()));
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    if (isTracked(Store->getValueOperand()))
      join(Store->getValueOperand(), localAt(Store->getPointerOperand()));
    return;
  }
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    return join(localAt(Copy->getDest()), localAt(Copy->getSource()));

  if (std::optional<CipherOperation> Cipher = matchCipher(&I)) {
    const Value *Plaintext =
        Cipher->Dir == Direction::Decrypt ? &I : I.getOperand(0);
    if (isTracked(Plaintext))
      Graph.markSecret(nodeOf(Plaintext));
    return;
  }
  auto *Call = dyn_cast<CallBase>(&I);
  if (I.getType()->isVoidTy() ||
      (Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm()))
    return;

  SmallVector<Node> Inputs;
  for (const Value *Operand : I.operands())
    if (isTracked(Operand))
      Inputs.push_back(nodeOf(Operand));
  if (!isa<PHINode>(I))
    return Graph.compute(nodeOf(&I), Inputs);
  for (Node Input : Inputs)
    Graph.join(nodeOf(&I), Input);
}

void regvault::promoteSecretLocals(Function &F) {
  LocalSecrets Secrets(F);
  if (Secrets.locals(/*Secret=*/true).empty())
    return;

  // SROA takes every variable whose address does not escape.
  SmallVector<Instruction *> Escapes;
  for (AllocaInst *Local : Secrets.locals(/*Secret=*/false))
    Escapes.push_back(new PtrToIntInst(Local, Type::getInt64Ty(F.getContext()),
                                       "", std::next(Local->getIterator())));

  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);

  for (Instruction *Escape : Escapes)
    Escape->eraseFromParent();
}

void regvault::reportSecretLocals(Function &F) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(F, "regvault"))
    return;
  OptimizationRemarkEmitter Remarks(&F);
  for (AllocaInst *Local : LocalSecrets(F).locals(/*Secret=*/true))
    Remarks.emit(OptimizationRemarkMissed("regvault", "SecretLocal", Local)
                 << "a local variable of '" << F.getName()
                 << "' holds a sensitive value in clear, because it must stay "
                    "in memory");
}

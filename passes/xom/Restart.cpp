// SPDX-License-Identifier: MIT
//
// Register clearing abandons a call and starts it again (<xom/call.h>). That is
// right if the stub never overwrites what it has read. Distinct pointers are
// the caller's to keep apart; this checks the accesses through each one.

#include "Diagnostics.h"
#include "Placeholders.h"
#include "Stub.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace xom;

namespace {
struct Access {
  Instruction *At;
  const Value *Base;
  /// The bytes from `Base` that it may touch.
  ConstantRange Bytes;
};

class Accesses {
public:
  std::vector<Access> Reads, Writes;

  Accesses(Function &F, ScalarEvolution &Evolution) : Evolution(Evolution) {
    for (Instruction &I : instructions(F))
      collect(I);
  }

private:
  ScalarEvolution &Evolution;

  void collect(Instruction &I);
  void add(std::vector<Access> &List, Instruction &I, Value *Pointer,
           uint64_t Size);
};
} // namespace

/// Stands for a size that is not known.
constexpr uint64_t AnySize = uint64_t(1) << 48;

void Accesses::add(std::vector<Access> &List, Instruction &I, Value *Pointer,
                   uint64_t Size) {
  SmallVector<const Value *> Bases;
  getUnderlyingObjects(Pointer, Bases, nullptr, /*MaxLookup=*/0);
  const SCEV *Address = Evolution.getSCEV(Pointer);
  for (const Value *Base : Bases) {
    auto *Call = dyn_cast<CallBase>(Base);
    if (Call && Call->getCalledOperand()->getName() == WrittenFunction) {
      if (&List == &Writes)
        add(List, I, Call->getArgOperand(0), AnySize);
      continue;
    }
    // Each run has a fresh frame, and nothing goes through a null pointer.
    if (isa<AllocaInst, ConstantData>(Base) || !Size)
      continue;
    ConstantRange Bytes = ConstantRange::getFull(64);
    if (Evolution.getPointerBase(Address) ==
        Evolution.getSCEV(const_cast<Value *>(Base)))
      Bytes = Evolution.getSignedRange(Evolution.removePointerBase(Address))
                  .add({APInt(64, 0), APInt(64, Size)});
    List.push_back({&I, Base, Bytes});
  }
}

void Accesses::collect(Instruction &I) {
  if (!I.mayReadOrWriteMemory() || I.isLifetimeStartOrEnd())
    return;
  uint64_t Size = AnySize;
  if (Type *Accessed = I.getAccessType(); Accessed && !Accessed->isScalableTy())
    Size = I.getDataLayout().getTypeStoreSize(Accessed);
  if (auto *Block = dyn_cast<MemIntrinsic>(&I)) {
    if (auto *Length = dyn_cast<ConstantInt>(Block->getLength()))
      Size = Length->getZExtValue();
    add(Writes, I, Block->getRawDest(), Size);
    if (auto *Copy = dyn_cast<MemTransferInst>(Block))
      add(Reads, I, Copy->getRawSource(), Size);
  } else if (Value *Pointer = getLoadStorePointerOperand(&I)) {
    add(isa<LoadInst>(I) ? Reads : Writes, I, Pointer, Size);
  } else if (auto *Call = dyn_cast<CallBase>(&I);
             !Call || !Call->isInlineAsm()) {
    // Vector intrinsics and atomics. A store intrinsic has no result.
    for (Value *Operand : I.operand_values()) {
      if (!Operand->getType()->isPointerTy() || isa<Function>(Operand))
        continue;
      if (I.mayWriteToMemory())
        add(Writes, I, Operand, Size);
      if (!I.getType()->isVoidTy())
        add(Reads, I, Operand, Size);
    }
  }
}

/// Two loads of one field give the same pointer.
static bool sameBase(const Value *A, const Value *B,
                     ScalarEvolution &Evolution) {
  auto *First = dyn_cast<LoadInst>(A), *Second = dyn_cast<LoadInst>(B);
  auto Field = [&](const LoadInst *Load) {
    return Evolution.getSCEV(Load->getOperand(0));
  };
  return A == B || (First && Second && Field(First) == Field(Second));
}

Error xom::checkRestartable(Function &F) {
  TargetLibraryInfoImpl LibraryFunctions(F.getParent()->getTargetTriple());
  TargetLibraryInfo Library(LibraryFunctions);
  AssumptionCache Assumptions(F);
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  ScalarEvolution Evolution(F, Library, Assumptions, Dominators, Loops);

  Accesses All(F, Evolution);
  for (const Access &Write : All.Writes)
    for (const Access &Read : All.Reads)
      if (sameBase(Read.Base, Write.Base, Evolution) &&
          !Read.Bytes.intersectWith(Write.Bytes).isEmptySet() &&
          isPotentiallyReachable(Read.At, Write.At, nullptr, &Dominators,
                                 &Loops))
        return joinErrors(
            errorAt(*Write.At,
                    "this may overwrite what the stub has read, so a restart "
                    "would go wrong: write through another pointer"),
            errorAt(*Read.At, "it is read here; if this call wrote those "
                              "bytes, read them through xom_written"));
  return Error::success();
}

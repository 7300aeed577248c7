// SPDX-License-Identifier: MIT
//
// Lowers the loads, stores and atomic operations on marked function pointers.

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/RegVault/Lowering.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Slot.h"

using namespace llvm;
using namespace llvm::regvault;

/// Each access with the scalar that it reaches, and its address.
using AccessMap = MapVector<Instruction *, std::pair<Layout, Use *>>;

/// Other accesses near a mark, as after container_of, are not ours to change.
static void collectAccesses(Value &Address, const Subject &Marked,
                            uint64_t Offset, AccessMap &Accesses) {
  const DataLayout &DL = cast<Instruction>(Address).getDataLayout();
  Layout Scalar = Marked.Contents.scalarStoredAt(Offset);
  for (Use &U : Address.uses()) {
    auto *User = cast<Instruction>(U.getUser());
    APInt Step(64, 0);
    if (auto *GEP = dyn_cast<GetElementPtrInst>(User)) {
      if (GEP->accumulateConstantOffset(DL, Step))
        collectAccesses(*GEP, Marked, Offset + Step.getZExtValue(), Accesses);
    } else if (!Scalar) {
      continue;
    } else if (Type *Accessed = accessedType(U)) {
      if (Accessed->isPointerTy() || Accessed->isIntegerTy(64))
        Accesses.try_emplace(User, Scalar, &U);
    } else if (auto *Call = dyn_cast<CallBase>(User);
               Call && Call->isInlineAsm() &&
               Call->getParamElementType(U.getOperandNo())) {
      Marked.reportError("is an encrypted function pointer, so it cannot be a "
                         "memory operand of inline assembly");
      return;
    }
  }
}

/// Whether Variable is a lone function pointer that will live in a register.
/// Needs its marks removed, and its accesses collected.
static bool willBePromoted(const AllocaInst &Variable,
                           const AccessMap &Accesses) {
  return Variable.isStaticAlloca() &&
         Variable.getAllocatedType()->isPointerTy() &&
         all_of(Variable.uses(), [&](const Use &U) {
           auto *User = cast<Instruction>(U.getUser());
           return User->isLifetimeStartOrEnd() ||
                  (accessedType(U) && !User->isVolatile() &&
                   !User->isAtomic() && Accesses.count(User));
         });
}

void regvault::lowerFunctionPointers(Function &F) {
  SmallVector<CallInst *> Marks = callsTo(MarkName, F);
  erase_if(Marks, [](CallInst *Mark) {
    return subjectOf(*Mark).Contents.holdsData();
  });
  AccessMap Accesses;
  for (CallInst *Mark : Marks)
    collectAccesses(*Mark, subjectOf(*Mark), 0, Accesses);
  for (CallInst *Mark : Marks) {
    Mark->replaceAllUsesWith(Mark->getArgOperand(0));
    Mark->eraseFromParent();
  }

  SmallPtrSet<const Value *, 8> InRegisters;
  if (!F.hasOptNone() && !Accesses.empty())
    for (Instruction &I : F.getEntryBlock())
      if (auto *Variable = dyn_cast<AllocaInst>(&I);
          Variable && willBePromoted(*Variable, Accesses))
        InRegisters.insert(Variable);

  IRBuilder<> B(F.getContext());
  for (auto &[Access, Target] : Accesses) {
    Value *Address = Target.second->get();
    if (InRegisters.contains(Address))
      continue;
    Align Alignment = isa<LoadInst, StoreInst>(Access)
                          ? getLoadStoreAlignment(Access)
                          : Align(WordSize);
    Slot(B, Target.first, Address, Alignment, Access->isVolatile())
        .rewriteAccess(*Access);
  }
}

// SPDX-License-Identifier: MIT

#include "llvm/RegVault/DataUses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Slot.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::regvault;

/// Bounds the work for always_inline functions that call each other in a ring.
static constexpr unsigned MaxExposureRounds = 64;

std::optional<BlockOperation> BlockOperation::match(User *U) {
  auto *Call = dyn_cast<CallInst>(U);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Call->arg_size() < 3)
    return std::nullopt;
  if (isa<MemIntrinsic>(Call))
    return BlockOperation{Call, isa<MemSetInst>(Call), isa<MemMoveInst>(Call),
                          nullptr};
  // C requires these three even of a freestanding program.
  StringRef Name = Callee->getName();
  bool Fortified = Name.consume_front("__") && Name.consume_back("_chk");
  if ((Name != "memcpy" && Name != "memmove" && Name != "memset") ||
      Call->arg_size() != (Fortified ? 4 : 3))
    return std::nullopt;
  return BlockOperation{Call, Name == "memset", Name == "memmove",
                        Fortified ? Call->getArgOperand(3) : nullptr};
}

/// Whether U passes the address to a stub that never looks at it.
static bool isIgnoredArgument(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->hasExactDefinition() ||
      U.getOperandNo() >= Callee->arg_size())
    return false;
  return all_of(Callee->getArg(U.getOperandNo())->users(), [](const User *Use) {
    const auto *Store = dyn_cast<StoreInst>(Use);
    return Store && isa<AllocaInst>(Store->getPointerOperand()) &&
           Store->getPointerOperand()->hasOneUse();
  });
}

/// Whether nobody can read or write memory as a result of U.
static bool onlyInspectsAddress(const Use &U, const CallInst &Mark) {
  const auto *User = cast<Instruction>(U.getUser());
  if (isa<ICmpInst>(User) || User->hasMetadata(LLVMContext::MD_nosanitize))
    return true;
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(User);
      Intrinsic && is_contained({Intrinsic::is_constant, Intrinsic::prefetch},
                                Intrinsic->getIntrinsicID()))
    return true;
  if (!isa<PtrToIntInst>(User))
    return isIgnoredArgument(U);
  // The hand-written offsetof, a pointer difference or an alignment test.
  if (isa<ConstantPointerNull>(getUnderlyingObject(Mark.getArgOperand(0))))
    return true;
  return all_of(User->users(), [](const llvm::User *Next) {
    const auto *I = cast<Instruction>(Next);
    const auto *Mask =
        dyn_cast<ConstantInt>(I->getOperand(I->getNumOperands() - 1));
    return isa<ICmpInst>(I) || I->hasMetadata(LLVMContext::MD_nosanitize) ||
           (I->getOpcode() == Instruction::Sub &&
            isa<PtrToIntOperator>(I->getOperand(1))) ||
           (is_contained({Instruction::And, Instruction::URem},
                         I->getOpcode()) &&
            Mask && Mask->getValue().ult(4096));
  });
}

DataUses::DataUses(CallInst &Mark)
    : Mark(Mark), Size(subjectOf(Mark).Contents.size()) {
  SmallVector<Access> Pending;
  for (Use &U : Mark.uses())
    Pending.push_back({&U, {}});
  while (!Pending.empty()) {
    Access Next = Pending.pop_back_val();
    classify(*Next.Address, Next.Start, Pending);
  }
}

void DataUses::checkBounds(const Offset &Start, uint64_t Length) {
  IsOutOfBounds |= Start.Constant < 0 || Length > Size ||
                   uint64_t(Start.Constant) > Size - Length;
}

void DataUses::classify(Use &U, const Offset &Start,
                        SmallVectorImpl<Access> &Derived) {
  User *User = U.getUser();
  const DataLayout &DL = Mark.getDataLayout();
  auto Follow = [&](const Offset &NewStart) {
    for (Use &Next : User->uses())
      Derived.push_back({&Next, NewStart});
  };

  SmallMapVector<Value *, APInt, 4> Variable;
  APInt Constant(64, 0);
  if (auto *GEP = dyn_cast<GetElementPtrInst>(User);
      GEP && GEP->collectOffset(DL, 64, Variable, Constant)) {
    Offset Moved = Start + Constant.getSExtValue();
    for (auto &[Index, Scale] : Variable)
      Moved.Subscripts.push_back({Index, Scale.getZExtValue()});
    Follow(Moved);
  } else if (isMark(User) &&
             !subjectOf(*cast<CallInst>(User)).Contents.holdsData()) {
    InnerMarks.push_back(cast<CallInst>(User));
    Follow(Start);
  } else if (Type *Accessed = accessedType(U)) {
    Scalars.push_back({&U, Start});
    if (Start.Subscripts.empty())
      checkBounds(Start, DL.getTypeStoreSize(Accessed));
  } else if (auto Block = BlockOperation::match(User)) {
    Blocks.push_back({&U, Start});
    if (auto *Length = dyn_cast<ConstantInt>(Block->length());
        Length && Start.Subscripts.empty())
      checkBounds(Start, Length->getZExtValue());
  } else if (auto *Query = dyn_cast<IntrinsicInst>(User);
             Query && Query->getIntrinsicID() == Intrinsic::objectsize) {
    SizeQueries.push_back({&U, Start});
  } else if (!onlyInspectsAddress(U, Mark)) {
    Escapes.push_back(&U);
  }
}

SmallVector<CallInst *> regvault::dataMarks(Function &F) {
  SmallVector<CallInst *> Marks = callsTo(MarkName, F);
  erase_if(Marks, [](CallInst *Mark) {
    return !subjectOf(*Mark).Contents.holdsData();
  });
  return Marks;
}

static bool mustBeInlined(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && Callee != Call.getFunction() &&
         Call.hasFnAttr(Attribute::AlwaysInline) &&
         isInlineViable(*Callee).isSuccess();
}

/// Accessor macros switch on sizeof, and their dead branches do not count.
static void removeDeadBranches(Function &F) {
  for (BasicBlock &Block : F) {
    SimplifyInstructionsInBlock(&Block);
    ConstantFoldTerminator(&Block, true);
  }
  removeUnreachableBlocks(F);
}

/// Promotes the variables that hold an address or a size. Others stay in
/// memory, where a debugger expects them at -O0.
static bool promoteVariables(Function &F,
                             const SmallSetVector<AllocaInst *, 8> &Variables) {
  SmallVector<AllocaInst *> Promotable;
  copy_if(Variables, std::back_inserter(Promotable), [](AllocaInst *Variable) {
    return Variable->isStaticAlloca() && isAllocaPromotable(Variable);
  });
  if (Promotable.empty())
    return false;
  DominatorTree Dominators(F);
  PromoteMemToReg(Promotable, Dominators);
  return true;
}

static AllocaInst *variableBehind(Value *V) {
  while (isa<CastInst>(V))
    V = cast<CastInst>(V)->getOperand(0);
  auto *Load = dyn_cast<LoadInst>(V);
  return Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
}

void regvault::exposeDataUses(Function &F) {
  bool Simplified = false;
  for (unsigned Round = 0; Round < MaxExposureRounds; ++Round) {
    SmallSetVector<CallBase *, 8> Calls;
    SmallSetVector<AllocaInst *, 8> Variables;
    bool HasProblem = false;
    for (CallInst *Mark : dataMarks(F)) {
      DataUses Uses(*Mark);
      HasProblem |= Uses.IsOutOfBounds || !Uses.Escapes.empty();
      for (Use *Escape : Uses.Escapes) {
        auto *Call = dyn_cast<CallBase>(Escape->getUser());
        auto *Store = dyn_cast<StoreInst>(Escape->getUser());
        if (Call && mustBeInlined(*Call))
          Calls.insert(Call);
        else if (Store && isa<AllocaInst>(Store->getPointerOperand()))
          Variables.insert(cast<AllocaInst>(Store->getPointerOperand()));
      }
      for (const DataUses::Access &Access : Uses.Blocks) {
        BlockOperation Block =
            *BlockOperation::match(Access.Address->getUser());
        if (AllocaInst *Length = variableBehind(Block.length()))
          Variables.insert(Length);
        // A library call returns its destination, which is then followed too.
        if (!Block.Call->use_empty()) {
          Block.Call->replaceAllUsesWith(Block.Call->getArgOperand(0));
          HasProblem = true;
          Simplified = false;
        }
      }
    }

    bool Progress = promoteVariables(F, Variables);
    for (CallBase *Call : Calls) {
      InlineFunctionInfo Inlined;
      if (!InlineFunction(*Call, Inlined).isSuccess())
        continue;
      Progress = true;
      promoteVariables(
          F, {Inlined.StaticAllocas.begin(), Inlined.StaticAllocas.end()});
    }
    if (!Progress && (!HasProblem || Simplified))
      return;
    removeDeadBranches(F);
    Simplified = true;
  }
}

// SPDX-License-Identifier: MIT
//
// Register clearing abandons a call and starts it again (<xom/call.h>). That is
// right if the stub never overwrites what it has read. Distinct pointers are
// the caller's to keep apart; this checks the accesses through each one.

#include "Diagnostics.h"
#include "Placeholders.h"
#include "Sequences.h"
#include "Stub.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <map>

using namespace llvm;
using namespace xom;

namespace {
struct Place {
  /// A parameter, or a load of a pointer. Null if it may be any of them.
  Value *Base;
  /// The bytes from `Base` that may be touched.
  ConstantRange Bytes;
};

struct Access {
  Instruction *At;
  Place Where;
};

/// Follows a pointer back to those that the caller gave.
struct Tracer {
  ScalarEvolution &Evolution;
  /// Leaves out what is reached through xom_written.
  bool SkipsWritten;
  SmallVector<Place> Places = {};
  bool ReachesFrame = false;
  std::map<Instruction *, SmallVector<ConstantRange>> Seen = {};

  void trace(Value *Pointer, const ConstantRange &Bytes);
  void trace(const SCEV *Address, ConstantRange Bytes);
  void traceChoice(Instruction &Choice, ConstantRange Bytes);
  void traceSource(Value *Source, const ConstantRange &Bytes);
};

class Accesses {
public:
  std::vector<Access> Reads, Writes;

  Accesses(Function &F, ScalarEvolution &Evolution) : Evolution(Evolution) {
    for (Instruction &I : instructions(F))
      collect(I);
  }

  bool mayOverlap(const Place &A, const Place &B);

private:
  ScalarEvolution &Evolution;
  /// Pairs of loads being compared, since a linked list leads back to them.
  DenseSet<std::pair<Value *, Value *>> Comparing;

  void collect(Instruction &I);
  void add(std::vector<Access> &List, Instruction &I, Value *Pointer,
           uint64_t Size);
  Tracer locate(Value *Pointer, uint64_t Size, bool SkipsWritten = false);
};
} // namespace

/// Stands for a size that is not known.
constexpr uint64_t AnySize = uint64_t(1) << 48;

/// The values that a select or a phi chooses from.
static auto optionsOf(Instruction &Choice) {
  return drop_begin(Choice.operand_values(), isa<SelectInst>(Choice));
}

static Instruction *findChoiceOfOffsets(const SCEV *Address) {
  Instruction *Choice = nullptr;
  bool Found = SCEVExprContains(Address, [&](const SCEV *Part) {
    auto *Opaque = dyn_cast<SCEVUnknown>(Part);
    if (!Opaque || !isa<PHINode, SelectInst>(Opaque->getValue()))
      return false;
    Choice = cast<Instruction>(Opaque->getValue());
    return all_of(optionsOf(*Choice), IsaPred<ConstantInt>);
  });
  return Found ? Choice : nullptr;
}

void Tracer::trace(const SCEV *Address, ConstantRange Bytes) {
  // One of two fields is not the whole range from the first to the second.
  if (Instruction *Choice = findChoiceOfOffsets(Address)) {
    for (Value *Option : optionsOf(*Choice)) {
      ValueToSCEVMapTy Chosen = {{Choice, Evolution.getSCEV(Option)}};
      trace(SCEVParameterRewriter::rewrite(Address, Evolution, Chosen), Bytes);
    }
    return;
  }
  Bytes =
      Bytes.add(Evolution.getSignedRange(Evolution.removePointerBase(Address)));
  const SCEV *Base = Evolution.getPointerBase(Address);
  if (auto *Opaque = dyn_cast<SCEVUnknown>(Base))
    return traceSource(Opaque->getValue(), Bytes);
  // The lesser or greater of some pointers.
  for (const SCEV *Choice : Base->operands())
    trace(Choice, Bytes);
}

void Tracer::trace(Value *Pointer, const ConstantRange &Bytes) {
  if (Pointer->getType()->isPointerTy())
    trace(Evolution.getSCEV(Pointer), Bytes);
  else
    traceSource(Pointer, Bytes);
}

void Tracer::traceChoice(Instruction &Choice, ConstantRange Bytes) {
  // A pointer that advances in a loop comes round with new offsets for ever.
  constexpr unsigned MaxVisits = 8;
  SmallVector<ConstantRange> &Visits = Seen[&Choice];
  if (any_of(Visits, [&](auto &Earlier) { return Earlier.contains(Bytes); }))
    return;
  if (Visits.size() == MaxVisits)
    Bytes = ConstantRange::getFull(64);
  Visits.push_back(Bytes);
  for (Value *Option : optionsOf(Choice))
    trace(Option, Bytes);
}

void Tracer::traceSource(Value *Source, const ConstantRange &Bytes) {
  // Each run has a fresh frame, and nothing goes through a null pointer.
  if (isa<AllocaInst, ConstantData>(Source)) {
    ReachesFrame |= isa<AllocaInst>(Source);
    return;
  }
  if (isa<PHINode, SelectInst>(Source))
    return traceChoice(*cast<Instruction>(Source), Bytes);
  if (isa<IntToPtrInst, PtrToIntInst, FreezeInst>(Source))
    return trace(cast<User>(Source)->getOperand(0), Bytes);
  auto *Call = dyn_cast<CallBase>(Source);
  if (Call && Call->getCalledOperand()->getName() == WrittenFunction) {
    if (!SkipsWritten)
      trace(Call->getArgOperand(0), Bytes);
    return;
  }
  bool IsKnown =
      isa<Argument, LoadInst>(Source) && !Source->getType()->isVectorTy();
  Places.push_back({IsKnown ? Source : nullptr, Bytes});
}

/// Where `Size` bytes at `Pointer` may be.
Tracer Accesses::locate(Value *Pointer, uint64_t Size, bool SkipsWritten) {
  Tracer Result{Evolution, SkipsWritten};
  if (Size)
    Result.trace(Pointer, {APInt(64, 0), APInt(64, Size)});
  return Result;
}

void Accesses::add(std::vector<Access> &List, Instruction &I, Value *Pointer,
                   uint64_t Size) {
  for (Place &Where : locate(Pointer, Size, &List == &Reads).Places) {
    auto *Load = dyn_cast_or_null<LoadInst>(Where.Base);
    if (Load && locate(Load->getPointerOperand(), 8).ReachesFrame)
      Where.Base = nullptr;
    List.push_back({&I, Where});
  }
}

void Accesses::collect(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!I.mayReadOrWriteMemory() || I.isLifetimeStartOrEnd() ||
      (Call && (Call->isInlineAsm() || Call->onlyAccessesInaccessibleMemory())))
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
  } else {
    // Vector intrinsics and atomics. A store intrinsic has no result.
    for (Use &Operand : Call ? Call->args() : I.operands()) {
      if (!Operand->getType()->isPtrOrPtrVectorTy())
        continue;
      if (!Call || !(Call->onlyReadsMemory() ||
                     Call->onlyReadsMemory(Operand.getOperandNo())))
        add(Writes, I, Operand, Size);
      if (!I.getType()->isVoidTy())
        add(Reads, I, Operand, Size);
    }
  }
}

bool Accesses::mayOverlap(const Place &A, const Place &B) {
  if (!A.Base || !B.Base)
    return true;
  if (A.Bytes.intersectWith(B.Bytes).isEmptySet())
    return false;
  if (A.Base == B.Base)
    return true;
  // Two loads of one field give the same pointer.
  auto *First = dyn_cast<LoadInst>(A.Base),
       *Second = dyn_cast<LoadInst>(B.Base);
  if (!First || !Second || !Comparing.insert({First, Second}).second)
    return false;
  scope_exit Done([&] { Comparing.erase({First, Second}); });
  for (const Place &Field : locate(First->getPointerOperand(), 8).Places)
    for (const Place &Other : locate(Second->getPointerOperand(), 8).Places)
      if (mayOverlap(Field, Other))
        return true;
  return false;
}

/// Undoes the marks that hide where a pointer came from, and refuses
/// assembly that could hide an access.
static Error exposePointers(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->isInlineAsm())
      continue;
    auto *Assembly = cast<InlineAsm>(Call->getCalledOperand());
    StringRef Text = Assembly->getAsmString();
    if (Text.empty() || Mark::of(Text).Kind != Mark::None) {
      if (Call->arg_size() == 1 &&
          Call->getType() == Call->getArgOperand(0)->getType() &&
          Assembly->getConstraintString().ends_with(",0"))
        Call->replaceAllUsesWith(Call->getArgOperand(0));
    } else if (Assembly->getConstraintString().contains("{memory}") ||
               any_of(Call->args(), [](const Use &Operand) {
                 return Operand->getType()->isPointerTy();
               })) {
      return errorAt(I, "inline assembly in a stub that may be restarted "
                        "cannot touch memory: load and store in C");
    }
  }
  return Error::success();
}

static Error findOverwrite(Function &F) {
  TargetLibraryInfoImpl LibraryFunctions(F.getParent()->getTargetTriple());
  TargetLibraryInfo Library(LibraryFunctions);
  AssumptionCache Assumptions(F);
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  ScalarEvolution Evolution(F, Library, Assumptions, Dominators, Loops);

  Accesses All(F, Evolution);
  for (const Access &Write : All.Writes)
    for (const Access &Read : All.Reads)
      if (All.mayOverlap(Read.Where, Write.Where) &&
          isPotentiallyReachable(Read.At, Write.At, nullptr, &Dominators,
                                 &Loops))
        return joinErrors(
            errorAt(*Write.At,
                    "this may overwrite what the stub has read, so a restart "
                    "would go wrong: write through another pointer"),
            errorAt(*Read.At,
                    Read.Where.Base && Write.Where.Base
                        ? "it is read here; if this call wrote those bytes, "
                          "read them through xom_written"
                        : "it is read here; a pointer that has been in a local "
                          "array or in integer arithmetic may point anywhere"));
  return Error::success();
}

Error xom::checkRestartable(Function &F) {
  ValueToValueMapTy Copies;
  Function *Copy = CloneFunction(&F, Copies);
  scope_exit Discard([&] { Copy->eraseFromParent(); });
  if (Error E = exposePointers(*Copy))
    return E;
  return findOverwrite(*Copy);
}

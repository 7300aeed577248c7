// SPDX-License-Identifier: MIT
//
// Gives back what encryption hides from the optimiser, so that function
// pointers which never reach memory cost nothing and direct calls stay direct.

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/RegVault/Cipher.h"
#include "llvm/RegVault/Lowering.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Slot.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::regvault;
using namespace llvm::PatternMatch;

/// Keeps the search through phis linear in the size of the function.
static constexpr unsigned MaxMergeNodes = 32;

static bool haveSameTweak(const Value *A, const Value *B) {
  return cast<CallInst>(A)->getArgOperand(1) ==
         cast<CallInst>(B)->getArgOperand(1);
}

static Value *inputOf(const Value *Call) {
  return cast<CallInst>(Call)->getArgOperand(0);
}

namespace {

/// A load from an object that never changes once its slots are applied.
struct ConstantRead {
  GlobalVariable *Object;
  Layout Contents;
  uint64_t Offset;

  static std::optional<ConstantRead> match(Value *V) {
    auto *Load = dyn_cast<LoadInst>(V);
    if (!Load || Load->isVolatile() ||
        !isa<Constant>(Load->getPointerOperand()))
      return std::nullopt;
    APInt Offset(64, 0);
    auto *Object = dyn_cast<GlobalVariable>(
        Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
            Load->getDataLayout(), Offset, true));
    if (!Object || !Object->hasInitializer() || Object->isInterposable())
      return std::nullopt;
    MDNode *Description = Object->getMetadata(ConstantObjectMetadata);
    if (!Description)
      return std::nullopt;
    return ConstantRead{Object, Subject::decode(Description).Contents,
                        Offset.getZExtValue()};
  }

  Constant *initialValue(Type *As) const {
    return ConstantFoldLoadFromConst(Object->getInitializer(), As,
                                     APInt(64, Offset),
                                     Object->getDataLayout());
  }
};

} // namespace

/// The plain function pointer, if Stored is read from a constant object.
static Value *readConstantObject(Value *Stored) {
  std::optional<ConstantRead> Read = ConstantRead::match(Stored);
  Layout Scalar = Read ? Read->Contents.scalarStoredAt(Read->Offset) : Layout();
  return Scalar && !Scalar.holdsData()
             ? Read->initialValue(Read->Object->getType())
             : nullptr;
}

/// The unprotected members of a constant object keep their initial values.
static bool foldUnprotectedMember(Instruction &I) {
  std::optional<ConstantRead> Read = ConstantRead::match(&I);
  if (!Read || I.getType()->isScalableTy() ||
      Read->Contents.overlaps(Read->Offset,
                              I.getDataLayout().getTypeStoreSize(I.getType())))
    return false;
  Constant *Known = Read->initialValue(I.getType());
  if (!Known)
    return false;
  I.replaceAllUsesWith(Known);
  I.eraseFromParent();
  return true;
}

/// What Decode would give for Stored, if that is known without the key.
static Value *plainValueOf(Value *Stored, const CallInst &Decode) {
  if (isa<UndefValue>(Stored) || match(Stored, m_Zero()))
    return Constant::getNullValue(Decode.getType());
  if (isCallTo(EncodeName, Stored) && haveSameTweak(Stored, &Decode))
    return inputOf(Stored);
  return readConstantObject(Stored);
}

static iterator_range<Use *> mergedValues(Instruction *Merge) {
  return drop_begin(Merge->operands(), isa<SelectInst>(Merge) ? 1 : 0);
}

/// Folds a decode of phis and selects whose every input is known.
static Value *foldDecode(CallInst &Decode) {
  Value *Stored = inputOf(&Decode);
  if (!isa<PHINode, SelectInst>(Stored))
    return plainValueOf(Stored, Decode);
  // Around a loop, one instruction is not one tweak unless it is invariant.
  auto *Tweak = dyn_cast<Instruction>(Decode.getArgOperand(1));
  if (Tweak && !Tweak->getParent()->isEntryBlock())
    return nullptr;

  SmallSetVector<Instruction *, 8> Merges;
  SmallDenseMap<Value *, Value *> Plain;
  Merges.insert(cast<Instruction>(Stored));
  for (unsigned I = 0; I < Merges.size(); ++I) {
    if (I == MaxMergeNodes)
      return nullptr;
    for (Value *Input : mergedValues(Merges[I])) {
      if (isa<PHINode, SelectInst>(Input))
        Merges.insert(cast<Instruction>(Input));
      else if (!(Plain[Input] = plainValueOf(Input, Decode)))
        return nullptr;
    }
  }
  for (Instruction *Merge : Merges) {
    Instruction *Copy = Merge->clone();
    Copy->mutateType(Decode.getType());
    Copy->insertBefore(Merge->getIterator());
    Plain[Merge] = Copy;
  }
  for (Instruction *Merge : Merges)
    for (Use &Input : mergedValues(cast<Instruction>(Plain[Merge])))
      Input.set(Plain[Input.get()]);
  return Plain[Stored];
}

static Value *foldEncode(CallInst &Encode) {
  Value *Plain = inputOf(&Encode);
  if (isa<ConstantPointerNull, UndefValue>(Plain))
    return Constant::getNullValue(Encode.getType());
  if (isCallTo(DecodeName, Plain) && haveSameTweak(Plain, &Encode))
    return inputOf(Plain);
  return nullptr;
}

static APInt rangeMask(const CipherOperation &Operation) {
  return APInt::getBitsSet(64, 8 * Operation.Start, 8 * (Operation.End + 1));
}

/// Only encryptions of data are folded. Without its decryption a value would no
/// longer be known as sensitive, and could be spilled in clear.
static Value *foldEncryption(CallInst &Call, const CipherOperation &Outer) {
  Value *Input = inputOf(&Call), *Tweak = Call.getArgOperand(1), *Wide;
  IRBuilder<> B(&Call);
  // The instruction ignores the bytes outside its range.
  if (const APInt *Mask; match(Input, m_And(m_Value(Wide), m_APInt(Mask))) &&
                         rangeMask(Outer).isSubsetOf(*Mask))
    return emitCipher(B, Outer, Wide, Tweak);

  // A copy of a value that was just stored is encrypted for its new place.
  std::optional<CipherOperation> Opened = matchCipher(Input);
  if (!Opened || Opened->Dir != Direction::Decrypt || Opened->isChecked() ||
      Opened->Key != Outer.Key || !rangeMask(Outer).isAllOnes())
    return nullptr;
  Value *Stored = inputOf(Input);
  std::optional<CipherOperation> First = matchCipher(Stored);
  if (!First || First->Dir != Direction::Encrypt || First->Key != Outer.Key ||
      !haveSameTweak(Stored, Input))
    return nullptr;
  return emitCipher(B, *First, inputOf(Stored), Tweak);
}

/// NULL is the only pointer stored as zero, so tests for it need no key.
static bool foldNullTests(CallInst &Decode) {
  bool Changed = false;
  for (User *U : to_vector(Decode.users())) {
    auto *Test = dyn_cast<ICmpInst>(U);
    if (!Test || !Test->isEquality() || !match(Test->getOperand(1), m_Zero()))
      continue;
    Value *Stored = inputOf(&Decode);
    Test->setOperand(0, Stored);
    Test->setOperand(1, Constant::getNullValue(Stored->getType()));
    Changed = true;
  }
  return Changed;
}

/// Collects the tweaks made from Address. Fails if anything else could tell
/// the address, or would keep SROA from promoting the variable.
static bool
collectTweaks(Instruction &Address, uint64_t Offset,
              SmallVectorImpl<std::pair<Instruction *, uint64_t>> &Tweaks) {
  return all_of(Address.uses(), [&](Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    APInt Step(64, 0);
    if (auto *GEP = dyn_cast<GetElementPtrInst>(User))
      return GEP->accumulateConstantOffset(GEP->getDataLayout(), Step) &&
             collectTweaks(*GEP, Offset + Step.getZExtValue(), Tweaks);
    if (isa<PtrToIntInst>(User)) {
      Tweaks.push_back({User, Offset});
      return isOnlyTweak(*User, /*OfData=*/false);
    }
    if (auto *Block = dyn_cast<MemIntrinsic>(User))
      return !Block->isVolatile() && isa<ConstantInt>(Block->getLength());
    return User->isLifetimeStartOrEnd() ||
           (isa<LoadInst, StoreInst>(User) && accessedType(U) &&
            !User->isVolatile());
  });
}

/// A variable whose address serves only as the tweak of function pointers needs
/// no address at all.
static bool forgetAddress(AllocaInst &Variable) {
  SmallVector<std::pair<Instruction *, uint64_t>> Tweaks;
  if (!collectTweaks(Variable, 0, Tweaks))
    return false;
  for (auto [Tweak, Offset] : Tweaks)
    Tweak->replaceAllUsesWith(ConstantInt::get(Tweak->getType(), Offset));
  for (auto [Tweak, Offset] : Tweaks)
    Tweak->eraseFromParent();
  return !Tweaks.empty();
}

bool regvault::foldCiphers(Function &F) {
  SmallVector<WeakVH> Calls;
  bool HasAddressTweak = false, Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isa<LoadInst>(I)) {
      Changed |= foldUnprotectedMember(I);
    } else if (isOperation(&I)) {
      Calls.push_back(&I);
      HasAddressTweak |= !isa<Constant>(I.getOperand(1));
    }
  }

  if (HasAddressTweak)
    for (Instruction *I : to_vector(make_filter_range(
             make_pointer_range(F.getEntryBlock()), IsaPred<AllocaInst>)))
      Changed |= forgetAddress(*cast<AllocaInst>(I));

  for (Value *V : Calls) {
    auto *Call = cast_or_null<CallInst>(V);
    if (!Call)
      continue;
    Value *Folded = nullptr;
    if (isCallTo(DecodeName, Call)) {
      Folded = foldDecode(*Call);
      if (!Folded)
        Changed |= foldNullTests(*Call);
    } else if (isCallTo(EncodeName, Call)) {
      Folded = foldEncode(*Call);
    } else if (CipherOperation Operation = *matchCipher(Call);
               Operation.Dir == Direction::Encrypt) {
      Folded = foldEncryption(*Call, Operation);
    }
    // Unreachable code may be its own input.
    if (Folded && Folded != Call) {
      Call->replaceAllUsesWith(Folded);
      Changed = true;
    }
    Changed |= RecursivelyDeleteTriviallyDeadInstructions(Call);
  }
  return Changed;
}

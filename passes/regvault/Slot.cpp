// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Slot.h"
#include "llvm/IR/Module.h"
#include "llvm/RegVault/Cipher.h"
#include "llvm/RegVault/isa.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace llvm::regvault;

Value *regvault::convertBits(IRBuilderBase &B, Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  auto IntegerFor = [&](Type *T) {
    return B.getIntNTy(DL.getTypeSizeInBits(T));
  };
  V = B.CreateBitOrPointerCast(V, IntegerFor(V->getType()));
  return B.CreateBitOrPointerCast(B.CreateZExtOrTrunc(V, IntegerFor(To)), To);
}

Type *regvault::accessedType(const Use &U) {
  if (isa<LoadInst>(U.getUser()))
    return U.getUser()->getType();
  if (auto *Store = dyn_cast<StoreInst>(U.getUser()))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex()
               ? Store->getValueOperand()->getType()
               : nullptr;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(U.getUser()) && !U.getOperandNo())
    return U.getUser()->getOperand(1)->getType();
  return nullptr;
}

bool regvault::isOperation(const Value *V) {
  return isa<CallInst>(V) &&
         (isCallTo(DecodeName, V) || isCallTo(EncodeName, V) || matchCipher(V));
}

bool regvault::isOnlyTweak(const Value &Integer, bool OfData) {
  return all_of(Integer.uses(), [&](const Use &U) {
    const User *User = U.getUser();
    if (isOperation(User))
      return U.getOperandNo() == 1 && (OfData || !matchCipher(User));
    return is_contained({Instruction::Add, Instruction::Or, Instruction::Xor},
                        Operator::getOpcode(User)) &&
           isOnlyTweak(*User, OfData);
  });
}

static Value *emitFunctionPointerOperation(IRBuilderBase &B, StringRef Name,
                                           Type *Result, Value *Input,
                                           Value *Tweak) {
  Function *Callee = declarePureOperation(
      *B.GetInsertBlock()->getModule(), Name,
      FunctionType::get(Result, {Input->getType(), Tweak->getType()}, false));
  Callee->addFnAttr(Attribute::Speculatable);
  return B.CreateCall(Callee, {Input, Tweak});
}

static Value *emitDataCipher(IRBuilderBase &B, Direction Dir, Value *Input,
                             Value *Tweak, unsigned Start = 0,
                             unsigned End = 7) {
  return emitCipher(B, {Dir, REGVAULT_KEY_B, Start, End}, Input, Tweak);
}

Value *Slot::tweak() const {
  Value *Field = B.getInt64(uint64_t(Scalar.discriminator())
                            << REGVAULT_DISCRIMINATOR_SHIFT);
  if (!Scalar.isBound())
    return Field;
  Value *Position = B.CreatePtrToInt(Address, B.getInt64Ty());
  return Scalar.discriminator() ? B.CreateXor(Position, Field) : Position;
}

Value *Slot::encrypt(Value *Plain) const {
  if (isFunction())
    return emitFunctionPointerOperation(B, EncodeName, B.getInt64Ty(),
                                        convertBits(B, Plain, B.getPtrTy()),
                                        tweak());
  return emitDataCipher(B, Direction::Encrypt,
                        convertBits(B, Plain, B.getInt64Ty()), tweak(), 0,
                        lastByteOfFirstWord());
}

Value *Slot::decrypt(Value *Word) const {
  if (isFunction())
    return emitFunctionPointerOperation(B, DecodeName, B.getPtrTy(), Word,
                                        tweak());
  return emitDataCipher(B, Direction::Decrypt, Word, tweak(), 0,
                        lastByteOfFirstWord());
}

static Value *wordAddress(IRBuilderBase &B, Value *Address, unsigned Index) {
  return Index ? B.CreateConstGEP1_64(B.getInt64Ty(), Address, Index) : Address;
}

Value *Slot::loadWord(unsigned Index) const {
  return B.CreateAlignedLoad(B.getInt64Ty(), wordAddress(B, Address, Index),
                             commonAlignment(Alignment, WordSize), IsVolatile);
}

void Slot::storeWord(unsigned Index, Value *Word) const {
  B.CreateAlignedStore(Word, wordAddress(B, Address, Index),
                       commonAlignment(Alignment, WordSize), IsVolatile);
}

// The second word of a split value is tweaked by the first one's ciphertext, so
// that halves from different times cannot be mixed.

Value *Slot::load() const {
  Value *First = loadWord(0);
  Value *Low = decrypt(First);
  if (!isSplit())
    return Low;
  Value *Second = loadWord(1);
  return B.CreateOr(Low, emitDataCipher(B, Direction::Decrypt, Second,
                                        B.CreateXor(tweak(), First), 4, 7));
}

void Slot::store(Value *Plain) const {
  Value *First = encrypt(Plain);
  storeWord(0, First);
  if (!isSplit())
    return;
  Value *Bits = convertBits(B, Plain, B.getInt64Ty());
  storeWord(1, emitDataCipher(B, Direction::Encrypt, Bits,
                              B.CreateXor(tweak(), First), 4, 7));
}

void Slot::rekey(Value *OldAddress) const {
  Slot Old(B, Scalar, OldAddress);
  Value *First = loadWord(0);
  if (isFunction())
    return storeWord(0, encrypt(Old.decrypt(First)));
  auto Move = [&](Value *Word, Value *From, Value *To) {
    return emitDataCipher(B, Direction::Encrypt,
                          emitDataCipher(B, Direction::Decrypt, Word, From),
                          To);
  };
  Value *From = Old.tweak(), *To = tweak();
  Value *NewFirst = Move(First, From, To);
  storeWord(0, NewFirst);
  if (!isSplit())
    return;
  Value *Second = loadWord(1);
  From = B.CreateXor(From, First);
  storeWord(1, Move(Second, From, B.CreateXor(To, NewFirst)));
}

void Slot::rewriteAccess(Instruction &Access) const {
  B.SetInsertPoint(&Access);
  Type *Word = B.getInt64Ty();
  // A widened access no longer has the type that alias analysis was told.
  AAMDNodes Aliasing = isFunction() ? Access.getAAMetadata() : AAMDNodes();
  if (auto *Load = dyn_cast<LoadInst>(&Access)) {
    LoadInst *New = B.CreateAlignedLoad(Word, Address, Alignment, IsVolatile);
    New->setAtomic(Load->getOrdering(), Load->getSyncScopeID());
    New->setAAMetadata(Aliasing);
    Load->replaceAllUsesWith(convertBits(B, decrypt(New), Load->getType()));
  } else if (auto *Store = dyn_cast<StoreInst>(&Access)) {
    StoreInst *New = B.CreateAlignedStore(encrypt(Store->getValueOperand()),
                                          Address, Alignment, IsVolatile);
    New->setAtomic(Store->getOrdering(), Store->getSyncScopeID());
    New->setAAMetadata(Aliasing);
  } else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&Access)) {
    // Equal values have equal ciphertexts, so those can be compared instead.
    Value *Expected = encrypt(Swap->getCompareOperand());
    AtomicCmpXchgInst *New = B.CreateAtomicCmpXchg(
        Address, Expected, encrypt(Swap->getNewValOperand()), Alignment,
        Swap->getSuccessOrdering(), Swap->getFailureOrdering(),
        Swap->getSyncScopeID());
    New->setWeak(Swap->isWeak());
    New->setVolatile(IsVolatile);
    Value *Found = convertBits(B, decrypt(B.CreateExtractValue(New, 0)),
                               Swap->getCompareOperand()->getType());
    Value *Result =
        B.CreateInsertValue(PoisonValue::get(Swap->getType()), Found, 0);
    Swap->replaceAllUsesWith(
        B.CreateInsertValue(Result, B.CreateExtractValue(New, 1), 1));
  } else {
    rewriteUpdate(cast<AtomicRMWInst>(Access));
  }
  Access.eraseFromParent();
}

void Slot::rewriteUpdate(AtomicRMWInst &Update) const {
  AtomicOrdering Ordering = Update.getOrdering();
  if (Update.getOperation() == AtomicRMWInst::Xchg) {
    AtomicRMWInst *New = B.CreateAtomicRMW(
        AtomicRMWInst::Xchg, Address, encrypt(Update.getValOperand()),
        Alignment, Ordering, Update.getSyncScopeID());
    New->setVolatile(IsVolatile);
    Update.replaceAllUsesWith(convertBits(B, decrypt(New), Update.getType()));
    return;
  }

  BasicBlock *Before = Update.getParent();
  BasicBlock *Retry = Before->splitBasicBlock(&Update, "regvault.retry");
  BasicBlock *After = Retry->splitBasicBlock(&Update, "regvault.updated");
  Retry->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Before->getTerminator());
  auto *First = cast<LoadInst>(loadWord(0));
  First->setAtomic(AtomicOrdering::Monotonic, Update.getSyncScopeID());

  B.SetInsertPoint(Retry);
  PHINode *Seen = B.CreatePHI(B.getInt64Ty(), 2);
  Value *Old = convertBits(B, decrypt(Seen), Update.getType());
  Value *New = buildAtomicRMWValue(Update.getOperation(), B, Old,
                                   Update.getValOperand());
  AtomicCmpXchgInst *Swap = B.CreateAtomicCmpXchg(
      Address, Seen, encrypt(New), Alignment, Ordering,
      AtomicCmpXchgInst::getStrongestFailureOrdering(Ordering),
      Update.getSyncScopeID());
  Swap->setVolatile(IsVolatile);
  Seen->addIncoming(First, Before);
  Seen->addIncoming(B.CreateExtractValue(Swap, 0), Retry);
  B.CreateCondBr(B.CreateExtractValue(Swap, 1), After, Retry);
  Update.replaceAllUsesWith(Old);
}

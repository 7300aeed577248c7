// SPDX-License-Identifier: MIT
//
// The last changes to the IR, made when the optimiser can no longer undo them.

#include "Diagnostics.h"
#include "Placeholders.h"
#include "Sequences.h"
#include "Stub.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace xom;

namespace {
/// Writes the replacement of one instruction, just before it.
class Lowering {
public:
  Lowering(Instruction &At, const Machine &Target, bool StaysInPlace = false)
      : Builder(&At), Target(Target), StaysInPlace(StaysInPlace) {}

  Value *secret(unsigned Bits, unsigned Offset);
  Value *constant(ArrayRef<uint64_t> Words);
  Value *selectByMask(SelectInst &Select);

private:
  IRBuilder<> Builder;
  const Machine &Target;
  bool StaysInPlace;

  Type *pairType() { return FixedVectorType::get(Builder.getInt64Ty(), 2); }
  Value *assembly(Type *Result, StringRef Text, StringRef Constraints,
                  ArrayRef<Value *> Inputs = {});

  Value *pair(Value *Low, Value *High) {
    return Builder.CreateInsertElement(
        Builder.CreateInsertElement(pairType(), Low, uint64_t(0)), High, 1);
  }
};
} // namespace

Value *Lowering::assembly(Type *Result, StringRef Text, StringRef Constraints,
                          ArrayRef<Value *> Inputs) {
  SmallVector<Type *> Types;
  for (Value *Input : Inputs)
    Types.push_back(Input->getType());
  CallInst *Call =
      Builder.CreateCall(InlineAsm::get(FunctionType::get(Result, Types, false),
                                        Text, Constraints, StaysInPlace),
                         Inputs);
  Call->setDoesNotThrow();
  Call->setDoesNotAccessMemory();
  return Call;
}

Value *Lowering::secret(unsigned Bits, unsigned Offset) {
  if (Bits == 32 || (Bits == 64 && !Target.isRISCV()))
    return assembly(Builder.getIntNTy(Bits),
                    secretSequence(Target, Bits, Offset), "=r");
  if (Bits == 128 && Target.isRISCV() && Target.has(XOM_RISCV64_V)) {
    // All four first: the vector unit is set up again after any assembly.
    SmallVector<Value *> Words;
    for (unsigned I = 0; I < 4; ++I)
      Words.push_back(secret(32, Offset + 4 * I));
    Value *Vector =
        PoisonValue::get(FixedVectorType::get(Builder.getInt32Ty(), 4));
    for (auto [I, Word] : enumerate(Words))
      Vector = Builder.CreateInsertElement(Vector, Word, I);
    return Vector;
  }
  Value *Low = secret(Bits / 2, Offset);
  if (Bits == 128 && Target.isX86()) {
    // LLVM's own way needs a second vector register.
    Low = assembly(pairType(), insertSequence(Target, false), "=v,r", Low);
    return assembly(pairType(), insertSequence(Target, true), "=v,r,0",
                    {secret(64, Offset + 8), Low});
  }
  Value *High = secret(Bits / 2, Offset + Bits / 16);
  if (Bits == 128)
    return pair(Low, High);
  Low = Builder.CreateZExt(Low, Builder.getInt64Ty());
  High = Builder.CreateZExt(High, Builder.getInt64Ty());
  return Builder.CreateOr(Low, Builder.CreateShl(High, 32));
}

Value *Lowering::constant(ArrayRef<uint64_t> Words) {
  if (Words.size() == 1)
    return assembly(Builder.getInt64Ty(), integerSequence(Target, Words[0]),
                    "=r");
  if (Target.isRISCV()) {
    Value *Low = constant(Words[0]);
    return pair(Low, constant(Words[1]));
  }
  return Builder.CreateExtractValue(
      assembly(StructType::get(pairType(), Builder.getInt64Ty()),
               constantSequence(Target, Words),
               Target.isX86() ? "=v,=r" : "=w,=r"),
      0);
}

Value *Lowering::selectByMask(SelectInst &Select) {
  Type *Result = Select.getType();
  Value *Mask = Builder.CreateSExt(Select.getCondition(), Builder.getInt64Ty());
  // Or the back end would recognise the select.
  Mask = assembly(Mask->getType(), "", "=r,0", Mask);
  Mask = Builder.CreateSExtOrTrunc(Mask, Result->getScalarType());
  if (auto *Vector = dyn_cast<VectorType>(Result))
    Mask = Builder.CreateVectorSplat(Vector->getElementCount(), Mask);
  // Unlike a select, arithmetic passes on poison from the side not chosen.
  Value *IfTrue = Builder.CreateFreeze(Select.getTrueValue());
  Value *IfFalse = Builder.CreateFreeze(Select.getFalseValue());
  return Builder.CreateXor(
      IfFalse, Builder.CreateAnd(Builder.CreateXor(IfTrue, IfFalse), Mask));
}

static void replaceWith(Instruction &Old, Value *New) {
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

static Error lowerPlaceholder(CallBase &Call, const Placeholder &P,
                              unsigned KeySize, const Machine &Target) {
  StringRef Name = Call.getCalledOperand()->getName();
  SmallVector<uint64_t> Arguments;
  for (Value *Argument : Call.args()) {
    auto *Known = dyn_cast<ConstantInt>(Argument);
    if (!Known)
      return errorAt(Call, "the argument of " + Name +
                               " is not a constant: put `#pragma unroll` "
                               "before a loop that varies it");
    Arguments.push_back(Known->getZExtValue());
  }
  if (P.IsSecret &&
      (Arguments[0] > KeySize || Arguments[0] + P.Bits / 8 > KeySize))
    return errorAt(Call, Name + "(" + Twine(Arguments[0]) +
                             ") reaches past the stub's " + Twine(KeySize) +
                             " bytes of key material");
  Lowering Writer(Call, Target, P.StaysInPlace);
  Value *New = P.IsSecret ? Writer.secret(P.Bits, Arguments[0])
                          : Writer.constant(Arguments);
  // RISC-V returns a vector as an integer.
  replaceWith(Call, IRBuilder<>(&Call).CreateBitCast(New, Call.getType()));
  return Error::success();
}

/// For all but short copies and fills, the back ends call the C library or use
/// a string instruction.
static void splitIntoShortPieces(MemIntrinsic &Block) {
  constexpr uint64_t PieceSize = 64;
  auto *Length = dyn_cast<ConstantInt>(Block.getLength());
  uint64_t Size = Length ? Length->getZExtValue() : 0;
  if (Size <= PieceSize || Size > MaxStackSize || isa<MemMoveInst>(Block))
    return;
  IRBuilder<> Builder(&Block);
  for (uint64_t Offset = 0; Offset < Size; Offset += PieceSize) {
    Value *Piece = Builder.getInt64(std::min(PieceSize, Size - Offset));
    auto Advance = [&](Value *Start) {
      return Builder.CreatePtrAdd(Start, Builder.getInt64(Offset));
    };
    if (auto *Fill = dyn_cast<MemSetInst>(&Block))
      Builder.CreateMemSetInline(Advance(Block.getRawDest()), Align(1),
                                 Fill->getValue(), Piece, Block.isVolatile());
    else
      Builder.CreateMemCpyInline(
          Advance(Block.getRawDest()), Align(1),
          Advance(cast<MemCpyInst>(Block).getRawSource()), Align(1), Piece,
          Block.isVolatile());
  }
  Block.eraseFromParent();
}

static Error lowerCall(CallBase &Call, unsigned KeySize,
                       const Machine &Target) {
  if (auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    if (isa<CallBrInst>(Call) || Assembly->getConstraintString().contains('*'))
      return errorAt(Call, "inline assembly in a stub cannot have memory "
                           "operands or jump to labels");
    // A RISC-V register does not tell the size of the vector in it.
    Mark M = Mark::of(Assembly->getAsmString());
    if (M.isPoint() && !Call.getType()->isScalableTy()) {
      M.Size = Call.getDataLayout().getTypeStoreSize(Call.getType());
      Call.setCalledOperand(
          InlineAsm::get(Assembly->getFunctionType(), M.pointText(),
                         Assembly->getConstraintString(), false));
    }
    return Error::success();
  }
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return errorAt(Call, "a stub cannot call through a pointer");
  if (is_contained(
          {Intrinsic::trap, Intrinsic::debugtrap, Intrinsic::ubsantrap},
          Callee->getIntrinsicID()))
    return errorAt(Call, "a trap would leave the stub with secrets in "
                         "registers: return an error instead");
  if (auto *Block = dyn_cast<MemIntrinsic>(&Call))
    splitIntoShortPieces(*Block);
  if (Callee->isIntrinsic())
    return Error::success();
  if (Callee->getName() == WrittenFunction) {
    replaceWith(Call, Call.getArgOperand(0));
    return Error::success();
  }
  if (std::optional<Placeholder> P = Placeholder::named(Callee->getName()))
    return lowerPlaceholder(Call, *P, KeySize, Target);
  return errorAt(Call, "a stub cannot call '" + Callee->getName() +
                           "', which " +
                           (Callee->isDeclaration() ? "is not defined here"
                                                    : "cannot be inlined"));
}

static const GlobalValue *globalIn(const Value *V) {
  if (auto *Global = dyn_cast<GlobalValue>(V))
    return Global;
  if (auto *Expression = dyn_cast<Constant>(V))
    for (const Value *Operand : Expression->operand_values())
      if (const GlobalValue *Global = globalIn(Operand))
        return Global;
  return nullptr;
}

static Error checkSelfContained(Instruction &I) {
  if (isa<IndirectBrInst>(I))
    return errorAt(I, "a stub cannot jump through a pointer");
  if (auto *Local = dyn_cast<AllocaInst>(&I); Local && !Local->isStaticAlloca())
    return errorAt(I, "a stub cannot have a variable-length array");
  auto *Call = dyn_cast<CallBase>(&I);
  for (const Value *Operand : Call ? Call->args() : I.operands())
    if (const GlobalValue *Global = globalIn(Operand))
      return errorAt(I, "a stub cannot refer to '" + Global->getName() +
                            "' in memory: index a table only with constants, "
                            "and pass other data by pointer");
  return Error::success();
}

static Mark markOf(const Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || !Call->isInlineAsm())
    return {};
  return Mark::of(cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
}

static SelectInst *asSelect(MinMaxIntrinsic &Choice) {
  Value *A = Choice.getLHS(), *B = Choice.getRHS();
  IRBuilder<> Builder(&Choice);
  SelectInst *Select = Builder.Insert(SelectInst::Create(
      Builder.CreateICmp(Choice.getPredicate(), A, B), A, B));
  replaceWith(Choice, Select);
  return Select;
}

/// The back ends branch for `secret ? a : b` wherever they have no conditional
/// move for the type.
static void removeSecretSelects(Function &F, const Machine &Target) {
  SetVector<Value *> Secrets;
  for (Instruction &I : instructions(F))
    if (is_contained({Mark::Site, Mark::Classify}, markOf(I).Kind))
      Secrets.insert(&I);
  for (size_t Next = 0; Next < Secrets.size(); ++Next)
    for (User *Derived : Secrets[Next]->users())
      if (markOf(*Derived).Kind != Mark::Declassify)
        Secrets.insert(Derived);

  SmallVector<SelectInst *> Selects;
  for (Value *Secret : Secrets) {
    auto *Select = dyn_cast<SelectInst>(Secret);
    if (Select && Secrets.contains(Select->getCondition()) &&
        !Select->getCondition()->getType()->isVectorTy() &&
        Select->getType()->isIntOrIntVectorTy() &&
        (Select->getType()->isVectorTy() || Target.isRISCV()))
      Selects.push_back(Select);
  }
  if (Target.isRISCV() && !Target.has(XOM_RISCV64_ZBB))
    for (Value *Secret : Secrets)
      if (isa<MinMaxIntrinsic>(Secret) && Secret->getType()->isIntegerTy())
        Selects.push_back(asSelect(*cast<MinMaxIntrinsic>(Secret)));
  for (SelectInst *Select : Selects)
    replaceWith(*Select, Lowering(*Select, Target).selectByMask(*Select));
}

Error xom::lowerPlaceholders(Function &F, unsigned KeySize,
                             const Machine &Target) {
  Error Errors = Error::success();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    append(Errors, checkSelfContained(I));
    if (auto *Call = dyn_cast<CallBase>(&I))
      append(Errors, lowerCall(*Call, KeySize, Target));
  }
  removeSecretSelects(F, Target);
  return Errors;
}

// SPDX-License-Identifier: MIT
//
// Lowers the accesses to __rand__ values. Block copies first become loads and
// stores of single scalars; then each load and store goes through its Slot.

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/RegVault/DataUses.h"
#include "llvm/RegVault/Lowering.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Slot.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

constexpr StringLiteral IrregularAccess =
    "is __rand__, so a variable offset or size must step through whole "
    "elements of an array in it";

class DataLowering {
public:
  explicit DataLowering(CallInst &Mark)
      : Mark(Mark), Marked(subjectOf(Mark)), B(&Mark) {}

  bool diagnoseUses() const;
  void expandBlockOperations();
  void lowerAccesses();

private:
  void answerSizeQuery(const DataUses::Access &Query);
  void expand(const BlockOperation &Block, const Offset &Start);
  void lowerAccess(Instruction &Access, Type *Accessed, const Offset &Start);
  Value *load(Type *Accessed, const Offset &Start, bool IsVolatile);
  void store(Value *Stored, const Offset &Start, bool IsVolatile);
  SmallVector<Piece> piecesOf(Type *Accessed, const Offset &Start);
  Slot slotOf(const Piece &Part, bool IsVolatile);

  CallInst &Mark;
  Subject Marked;
  IRBuilder<> B;
};

} // namespace

static std::string describeEscape(const Use &Escape) {
  if (const auto *Call = dyn_cast<CallBase>(Escape.getUser())) {
    if (Call->isInlineAsm())
      return "is given to inline assembly";
    const Function *Callee = Call->getCalledFunction();
    return Callee ? "is passed to '" + Callee->getName().str() + "'"
                  : "is passed to a function";
  }
  if (isa<ReturnInst>(Escape.getUser()))
    return "is returned";
  if (isa<PtrToIntInst>(Escape.getUser()))
    return "is converted to an integer";
  return "is kept in a pointer";
}

bool DataLowering::diagnoseUses() const {
  DataUses Uses(Mark);
  if (!Uses.Escapes.empty())
    Marked.reportError("is __rand__, but its address " +
                       describeEscape(*Uses.Escapes.front()) +
                       ", where it would not be decrypted; copy the value");
  else if (Uses.IsOutOfBounds)
    Marked.reportError("is __rand__, and this access goes outside it");
  return Uses.IsOutOfBounds || !Uses.Escapes.empty();
}

void DataLowering::answerSizeQuery(const DataUses::Access &Query) {
  auto *Call = cast<CallInst>(Query.Address->getUser());
  int64_t Left = int64_t(Marked.Contents.size()) - Query.Start.Constant;
  bool WantsMinimum = cast<ConstantInt>(Call->getArgOperand(1))->isOne();
  if (!Query.Start.Subscripts.empty())
    Left = WantsMinimum ? 0 : -1;
  Call->replaceAllUsesWith(ConstantInt::getSigned(Call->getType(), Left));
  Call->eraseFromParent();
}

void DataLowering::expandBlockOperations() {
  DataUses Uses(Mark);
  for (const DataUses::Access &Query : Uses.SizeQueries)
    answerSizeQuery(Query);
  // A copy within one value is listed twice.
  SmallMapVector<User *, Offset, 4> Blocks;
  for (const DataUses::Access &Block : Uses.Blocks)
    Blocks.try_emplace(Block.Address->getUser(), Block.Start);
  for (auto &[Call, Start] : Blocks)
    expand(*BlockOperation::match(Call), Start);
}

void DataLowering::expand(const BlockOperation &Block, const Offset &Start) {
  CallInst *Call = Block.Call;
  Value *To = Call->getArgOperand(0), *From = Call->getArgOperand(1);
  auto *Intrinsic = dyn_cast<MemIntrinsic>(Call);
  bool IsVolatile = Intrinsic && Intrinsic->isVolatile();
  B.SetInsertPoint(Call);
  if (Block.Limit) {
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        B.CreateICmpUGT(Block.length(), Block.Limit), Call, true));
    B.CreateIntrinsic(Intrinsic::trap, {});
    B.SetInsertPoint(Call);
  }

  auto CopyPiece = [&](const Piece &Part) {
    auto AlignmentOf = [&](unsigned Argument) {
      return Part.InRange.alignmentFrom(
          Call->getParamAlign(Argument).valueOrOne());
    };
    IntegerType *Bits = B.getIntNTy(8 * Part.Length);
    Value *Contents =
        Block.IsSet
            ? B.CreateMul(
                  B.CreateZExt(B.CreateTrunc(From, B.getInt8Ty()), Bits),
                  B.getInt(APInt::getSplat(8 * Part.Length, APInt(8, 1))))
            : B.CreateAlignedLoad(Bits, Part.InRange.applyTo(B, From),
                                  AlignmentOf(1), IsVolatile);
    B.CreateAlignedStore(Contents, Part.InRange.applyTo(B, To), AlignmentOf(0),
                         IsVolatile);
  };
  LayoutWalk Walk{B, CopyPiece};
  if (Block.MayOverlap)
    Walk.Backwards = B.CreateICmpUGT(To, From);
  if (!Walk.walk(Marked.Contents, Start,
                 B.CreateZExt(Block.length(), B.getInt64Ty())))
    Marked.reportError(IrregularAccess);
  Call->eraseFromParent();
}

void DataLowering::lowerAccesses() {
  DataUses Uses(Mark);
  for (const DataUses::Access &Access : Uses.Scalars)
    lowerAccess(*cast<Instruction>(Access.Address->getUser()),
                accessedType(*Access.Address), Access.Start);
  Uses.InnerMarks.push_back(&Mark);
  for (CallInst *Done : Uses.InnerMarks) {
    Done->replaceAllUsesWith(Done->getArgOperand(0));
    Done->eraseFromParent();
  }
}

SmallVector<Piece> DataLowering::piecesOf(Type *Accessed, const Offset &Start) {
  SmallVector<Piece> Pieces;
  auto Collect = [&](const Piece &Part) { Pieces.push_back(Part); };
  if (!LayoutWalk{B, Collect, UINT64_MAX}.walk(
          Marked.Contents, Start,
          Mark.getDataLayout().getTypeStoreSize(Accessed)))
    Marked.reportError(IrregularAccess);
  return Pieces;
}

Slot DataLowering::slotOf(const Piece &Part, bool IsVolatile) {
  return {B, Part.Scalar, Part.Stored.applyTo(B, Mark.getArgOperand(0)),
          Align(WordSize), IsVolatile};
}

void DataLowering::lowerAccess(Instruction &Access, Type *Accessed,
                               const Offset &Start) {
  B.SetInsertPoint(&Access);
  if (Access.isAtomic()) {
    SmallVector<Piece> Pieces = piecesOf(Accessed, Start);
    if (Pieces.size() == 1 && Pieces[0].isWhole() &&
        Pieces[0].Scalar.storedSize() == WordSize)
      return slotOf(Pieces[0], Access.isVolatile()).rewriteAccess(Access);
    return Marked.reportError("is stored in several words, so it cannot be "
                              "accessed atomically; use __rand_unchecked__ on "
                              "a 64-bit scalar");
  }
  if (auto *Store = dyn_cast<StoreInst>(&Access))
    store(Store->getValueOperand(), Start, Access.isVolatile());
  else
    Access.replaceAllUsesWith(load(Accessed, Start, Access.isVolatile()));
  Access.eraseFromParent();
}

/// The type and offset of each element of a struct or array in registers.
static SmallVector<std::pair<Type *, int64_t>>
elementsOf(Type *Aggregate, const DataLayout &DL) {
  SmallVector<std::pair<Type *, int64_t>> Elements;
  if (auto *Struct = dyn_cast<StructType>(Aggregate)) {
    for (auto [Index, Element] : enumerate(Struct->elements()))
      Elements.push_back(
          {Element, DL.getStructLayout(Struct)->getElementOffset(Index)});
  } else {
    Type *Element = Aggregate->getArrayElementType();
    for (uint64_t Index = 0; Index < Aggregate->getArrayNumElements(); ++Index)
      Elements.push_back({Element, Index * DL.getTypeAllocSize(Element)});
  }
  return Elements;
}

static Value *shiftBytes(IRBuilderBase &B, Instruction::BinaryOps Shift,
                         Value *V, uint64_t Bytes) {
  return Bytes ? B.CreateBinOp(Shift, V,
                               ConstantInt::get(V->getType(), 8 * Bytes))
               : V;
}

Value *DataLowering::load(Type *Accessed, const Offset &Start,
                          bool IsVolatile) {
  const DataLayout &DL = Mark.getDataLayout();
  if (Accessed->isAggregateType()) {
    Value *Result = PoisonValue::get(Accessed);
    for (auto [Index, Element] : enumerate(elementsOf(Accessed, DL)))
      Result = B.CreateInsertValue(
          Result, load(Element.first, Start + Element.second, IsVolatile),
          Index);
    return Result;
  }
  Type *Bits = B.getIntNTy(DL.getTypeStoreSizeInBits(Accessed));
  Value *Result = nullptr;
  for (const Piece &Part : piecesOf(Accessed, Start)) {
    Value *V = slotOf(Part, IsVolatile).load();
    V = B.CreateTrunc(shiftBytes(B, Instruction::LShr, V, Part.Start),
                      B.getIntNTy(8 * Part.Length));
    V = shiftBytes(B, Instruction::Shl, B.CreateZExt(V, Bits),
                   Part.InRange.Constant);
    Result = Result ? B.CreateOr(Result, V) : V;
  }
  return Result ? convertBits(B, Result, Accessed)
                : Constant::getNullValue(Accessed);
}

void DataLowering::store(Value *Stored, const Offset &Start, bool IsVolatile) {
  const DataLayout &DL = Mark.getDataLayout();
  Type *Accessed = Stored->getType();
  if (Accessed->isAggregateType()) {
    for (auto [Index, Element] : enumerate(elementsOf(Accessed, DL)))
      store(B.CreateExtractValue(Stored, Index), Start + Element.second,
            IsVolatile);
    return;
  }
  Value *Bits =
      convertBits(B, Stored, B.getIntNTy(DL.getTypeStoreSizeInBits(Accessed)));
  for (const Piece &Part : piecesOf(Accessed, Start)) {
    Slot Target = slotOf(Part, IsVolatile);
    Value *V = shiftBytes(B, Instruction::LShr, Bits, Part.InRange.Constant);
    V = B.CreateZExt(B.CreateTrunc(V, B.getIntNTy(8 * Part.Length)),
                     B.getInt64Ty());
    if (!Part.isWhole()) {
      APInt Written =
          APInt::getBitsSet(64, 8 * Part.Start, 8 * (Part.Start + Part.Length));
      Value *Kept = B.CreateAnd(Target.load(), ~Written);
      V = B.CreateOr(Kept, shiftBytes(B, Instruction::Shl, V, Part.Start));
    }
    Target.store(V);
  }
}

void regvault::lowerData(Function &F) {
  SmallVector<CallInst *> Marks = dataMarks(F);
  // After an error the marks stay, and compilation stops before they matter.
  if (count_if(Marks,
               [](CallInst *M) { return DataLowering(*M).diagnoseUses(); }))
    return;
  for (CallInst *Mark : Marks)
    DataLowering(*Mark).expandBlockOperations();
  for (CallInst *Mark : Marks)
    DataLowering(*Mark).lowerAccesses();
}

// SPDX-License-Identifier: MIT

#include "llvm/RegVault/LayoutWalk.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::regvault;

Value *Offset::applyTo(IRBuilderBase &B, Value *Base) const {
  for (const auto &[Index, Scale] : Subscripts)
    Base = B.CreateGEP(ArrayType::get(B.getInt8Ty(), Scale), Base, {Index});
  return Constant ? B.CreatePtrAdd(Base, B.getInt64(Constant)) : Base;
}

Align Offset::alignmentFrom(Align Base) const {
  for (const Subscript &S : Subscripts)
    Base = commonAlignment(Base, S.Scale);
  return commonAlignment(Base, Constant);
}

LayoutWalk::Position LayoutWalk::enterElement(const Position &Array) {
  Layout Element = Array.Node.element();
  int64_t Size = Element.size(), Stride = Element.storedSize();
  int64_t Index = divideFloorSigned(Array.Start.Constant, Size);
  Position Inside{Element,
                  {Array.Start.Constant - Index * Size},
                  Array.Stored + Index * Stride,
                  Array.InRange};
  for (const auto &[Variable, Scale] : Array.Start.Subscripts) {
    if (Scale % Size == 0)
      Inside.Stored.Subscripts.push_back({Variable, Scale / Size * Stride});
    else
      Inside.Start.Subscripts.push_back({Variable, Scale});
  }
  return Inside;
}

std::optional<LayoutWalk::Position>
LayoutWalk::enterMember(const Position &Record) {
  for (const Layout::Member &M : Record.Node.members())
    if (Record.Start.Constant - M.Offset < M.Contents.size())
      return Position{M.Contents, Record.Start + -int64_t(M.Offset),
                      Record.Stored + int64_t(M.StoredOffset), Record.InRange};
  return std::nullopt;
}

bool LayoutWalk::walk(Layout Object, const Offset &Start, uint64_t Length) {
  return Length == 0 || walkFrom({Object, Start}, Length);
}

bool LayoutWalk::walk(Layout Object, const Offset &Start, Value *Length) {
  if (auto *Constant = dyn_cast<ConstantInt>(Length))
    return walk(Object, Start, Constant->getZExtValue());
  // The range is in the outermost array that has an element at its start.
  std::optional<Position> At = Position{Object, Start}, Run;
  while (At && At->Node.kind() != Layout::Scalar) {
    bool InArray = At->Node.kind() == Layout::Array;
    At = InArray ? enterElement(*At) : enterMember(*At);
    if (InArray && At->Start.Constant == 0 && At->Start.Subscripts.empty()) {
      Run = At;
      break;
    }
  }
  if (!Run)
    return false;
  Value *Size = B.getInt64(Run->Node.size());
  if (Run->Node.size() > 1) {
    Instruction *Next = &*B.GetInsertPoint();
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        B.CreateIsNotNull(B.CreateURem(Length, Size)), Next, true));
    B.CreateIntrinsic(Intrinsic::trap, {});
    B.SetInsertPoint(Next);
  }
  walkRun(*Run, B.CreateUDiv(Length, Size));
  return true;
}

void LayoutWalk::walkElements(Layout Element, Value *Count) {
  walkRun({Element, {}}, Count);
}

bool LayoutWalk::walkFrom(const Position &At, uint64_t Length) {
  if (At.Node.kind() == Layout::Record)
    return walkRecord(At, Length);
  if (At.Node.kind() == Layout::Array)
    return walkArray(At, Length);
  if (!At.Start.Subscripts.empty() ||
      At.Start.Constant + Length > At.Node.size())
    return false;
  Visit({At.Node, At.Stored, At.InRange, unsigned(At.Start.Constant),
         unsigned(Length)});
  return true;
}

bool LayoutWalk::walkRecord(const Position &At, uint64_t Length) {
  if (!At.Start.Subscripts.empty()) {
    std::optional<Position> Member = enterMember(At);
    return Member && walkFrom(*Member, Length);
  }
  int64_t Begin = At.Start.Constant, End = Begin + int64_t(Length);
  for (const Layout::Member &M : At.Node.members()) {
    int64_t First = M.Offset;
    int64_t From = std::max(Begin, First);
    int64_t To = std::min(End, First + int64_t(M.Contents.size()));
    if (From < To && !walkFrom({M.Contents,
                                {From - First},
                                At.Stored + int64_t(M.StoredOffset),
                                At.InRange + (From - Begin)},
                               To - From))
      return false;
  }
  return true;
}

bool LayoutWalk::walkArray(const Position &At, uint64_t Length) {
  Position Element = enterElement(At);
  uint64_t Size = Element.Node.size(), Stride = Element.Node.storedSize();
  uint64_t Room = Size - Element.Start.Constant;
  if (!Element.Start.Subscripts.empty() || Length <= Room)
    return walkFrom(Element, Length);

  auto Advance = [&](uint64_t Elements, uint64_t Bytes) {
    Element = {Element.Node,
               {},
               Element.Stored + int64_t(Elements * Stride),
               Element.InRange + int64_t(Bytes)};
    Length -= Bytes;
  };
  if (Room != Size) {
    walkFrom(Element, Room);
    Advance(1, Room);
  }
  uint64_t Whole = Length / Size;
  walkRun(Element, B.getInt64(Whole));
  Advance(Whole, Whole * Size);
  return Length == 0 || walkFrom(Element, Length);
}

void LayoutWalk::walkRun(const Position &First, Value *Count) {
  uint64_t Size = First.Node.size(), Stride = First.Node.storedSize();
  auto *Known = dyn_cast<ConstantInt>(Count);
  if (Known && Known->getZExtValue() <= UnrollLimit) {
    for (uint64_t I = 0; I < Known->getZExtValue(); ++I)
      walkFrom({First.Node,
                {},
                First.Stored + int64_t(I * Stride),
                First.InRange + int64_t(I * Size)},
               Size);
    return;
  }

  Instruction *Next = &*B.GetInsertPoint(), *Loop = Next;
  if (!Known)
    Loop = SplitBlockAndInsertIfThen(B.CreateIsNotNull(Count), Next, false);
  auto [Body, Index] =
      SplitBlockAndInsertSimpleForLoop(Count, Loop->getIterator());
  B.SetInsertPoint(Body);
  if (Backwards)
    Index = B.CreateSelect(Backwards, B.CreateAdd(Count, B.CreateNot(Index)),
                           Index);
  Position Each = First;
  Each.Stored.Subscripts.push_back({Index, Stride});
  Each.InRange.Subscripts.push_back({Index, Size});
  walkFrom(Each, Size);
  B.SetInsertPoint(Next);
}

// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Layout.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::regvault;

static SmallVector<Metadata *> asMetadata(LLVMContext &Context,
                                          ArrayRef<uint64_t> Values) {
  SmallVector<Metadata *> Operands;
  for (uint64_t Value : Values)
    Operands.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt64Ty(Context), Value)));
  return Operands;
}

uint64_t Layout::number(unsigned Index) const {
  return mdconst::extract<ConstantInt>(Node->getOperand(Index))->getZExtValue();
}

Layout Layout::scalar(LLVMContext &Context, regvault_form Form, uint64_t Size,
                      bool Bound, uint16_t Discriminator) {
  bool IsData = Form != REGVAULT_FORM_FUNCTION;
  return Layout(MDNode::get(
      Context, asMetadata(Context, {Scalar, Size, storedSizeOf(Form), IsData,
                                    Bound, Form, Discriminator})));
}

Layout Layout::record(uint64_t Size, uint64_t StoredSize,
                      ArrayRef<Member> Members) {
  SmallVector<Metadata *> Details;
  bool HoldsData = false, Bound = false;
  for (const Member &M : Members) {
    if (!M.Contents)
      continue;
    append_range(Details, asMetadata(M.Contents.Node->getContext(),
                                     {M.Offset, M.StoredOffset}));
    Details.push_back(M.Contents.Node);
    HoldsData |= M.Contents.holdsData();
    Bound |= M.Contents.isBound();
  }
  if (Details.empty())
    return Layout();
  LLVMContext &Context = cast<MDNode>(Details.back())->getContext();
  auto Operands =
      asMetadata(Context, {Record, Size, StoredSize, HoldsData, Bound});
  append_range(Operands, Details);
  return Layout(MDNode::get(Context, Operands));
}

Layout Layout::array(Layout Element, uint64_t Count) {
  if (!Element || !Count)
    return Layout();
  if (Element.kind() == Array)
    return array(Element.element(), Count * Element.count());
  LLVMContext &Context = Element.Node->getContext();
  auto Operands = asMetadata(Context, {Array, Element.size() * Count,
                                       Element.storedSize() * Count,
                                       Element.holdsData(), Element.isBound()});
  Operands.push_back(Element.Node);
  return Layout(MDNode::get(Context, Operands));
}

SmallVector<Layout::Member, 4> Layout::members() const {
  SmallVector<Member, 4> Members;
  for (unsigned I = FirstDetail; I < Node->getNumOperands(); I += 3)
    Members.push_back(
        {number(I), number(I + 1), Layout(Node->getOperand(I + 2))});
  return Members;
}

Layout Layout::prefix(uint64_t StoredBytes) const {
  if (storedSize() <= StoredBytes)
    return *this;
  SmallVector<Member> Kept;
  if (kind() == Record) {
    for (const Member &M : members())
      if (M.StoredOffset < StoredBytes)
        Kept.push_back({M.Offset, M.StoredOffset,
                        M.Contents.prefix(StoredBytes - M.StoredOffset)});
  } else if (kind() == Array) {
    uint64_t Stride = element().storedSize(), Whole = StoredBytes / Stride;
    Kept.push_back({0, 0, array(element(), Whole)});
    Kept.push_back({Whole * element().size(), Whole * Stride,
                    element().prefix(StoredBytes % Stride)});
  }
  return record(size(), storedSize(), Kept);
}

Layout Layout::scalarStoredAt(uint64_t StoredOffset) const {
  if (StoredOffset >= storedSize())
    return Layout();
  if (kind() == Scalar)
    return StoredOffset == 0 ? *this : Layout();
  if (kind() == Array)
    return element().scalarStoredAt(StoredOffset % element().storedSize());
  for (const Member &M : reverse(members()))
    if (M.StoredOffset <= StoredOffset)
      return M.Contents.scalarStoredAt(StoredOffset - M.StoredOffset);
  return Layout();
}

bool Layout::overlaps(uint64_t StoredOffset, uint64_t Length) const {
  if (StoredOffset >= storedSize())
    return false;
  if (kind() == Scalar)
    return true;
  if (kind() == Array) {
    uint64_t Stride = element().storedSize(), Inside = StoredOffset % Stride;
    return Inside + Length > Stride || element().overlaps(Inside, Length);
  }
  uint64_t End = StoredOffset + Length;
  return any_of(members(), [&](const Member &M) {
    uint64_t From = std::max(StoredOffset, M.StoredOffset);
    return From < End && M.Contents.overlaps(From - M.StoredOffset, End - From);
  });
}

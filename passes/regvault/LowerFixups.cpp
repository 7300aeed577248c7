// SPDX-License-Identifier: MIT
//
// Expands the fix-ups that Clang puts after typed copies and fills. They read
// only the destination, so overlapping and freed sources do not matter.

#include "llvm/RegVault/LayoutWalk.h"
#include "llvm/RegVault/Lowering.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Slot.h"

using namespace llvm;
using namespace llvm::regvault;

/// Unrolled, a small array's slots stay visible to SROA.
static constexpr uint64_t FixupUnrollLimit = 4;

/// The part of Node that Action changes.
static Layout affectedBy(Fixup Action, Layout Node) {
  if (!Node || (Action == Fixup::Rekey && !Node.isBound()) ||
      (Action == Fixup::SealZero && !Node.holdsData()))
    return Layout();
  if (Node.kind() == Layout::Scalar)
    return Node;
  if (Node.kind() == Layout::Array)
    return Layout::array(affectedBy(Action, Node.element()), Node.count());
  SmallVector<Layout::Member, 4> Members = Node.members();
  for (Layout::Member &Member : Members)
    Member.Contents = affectedBy(Action, Member.Contents);
  return Layout::record(Node.size(), Node.storedSize(), Members);
}

static void fixPiece(IRBuilderBase &B, const FixupRequest &Request,
                     const Piece &Part) {
  Slot Target(B, Part.Scalar, Part.Stored.applyTo(B, Request.Address),
              Part.Stored.alignmentFrom(Request.Alignment));
  switch (Request.Action) {
  case Fixup::Rekey:
    return Target.rekey(Part.Stored.applyTo(B, Request.OldAddress));
  case Fixup::Seal:
    return Target.store(Target.loadWord(0));
  case Fixup::SealZero:
    return Target.store(B.getInt64(0));
  case Fixup::Unseal:
    Slot Source(B, Part.Scalar, Part.Stored.applyTo(B, Request.OldAddress));
    Value *Plain = Source.decrypt(Target.loadWord(0));
    return Target.storeWord(0, convertBits(B, Plain, B.getInt64Ty()));
  }
}

void regvault::lowerFixups(Function &F) {
  for (CallInst *Call : callsTo(FixupName, F)) {
    FixupRequest Request = FixupRequest::decode(*Call);
    Layout Element = affectedBy(Request.Action, Request.Element);
    IRBuilder<> B(Call);
    auto Fix = [&](const Piece &Part) { fixPiece(B, Request, Part); };
    LayoutWalk Walk{B, Fix, FixupUnrollLimit};
    auto *Known = dyn_cast<ConstantInt>(Request.Bytes);
    if (Element && Known) {
      uint64_t Bytes = Known->getZExtValue();
      Layout Covering =
          Layout::array(Element, divideCeil(Bytes, Element.storedSize()));
      if (Layout Written = Covering ? Covering.prefix(Bytes) : Layout())
        Walk.walk(Written, {}, Written.size());
    } else if (Element) {
      Walk.walkElements(
          Element,
          B.CreateUDiv(Request.Bytes, B.getInt64(Element.storedSize())));
    }
    Call->eraseFromParent();
  }
}

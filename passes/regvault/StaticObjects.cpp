// SPDX-License-Identifier: MIT
//
// Static objects start in clear and are encrypted at start-up, so the optimiser
// must neither trust their initialisers nor split them.

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/RegVault/Lowering.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Slot.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include <map>

using namespace llvm;
using namespace llvm::regvault;

namespace {

/// Rewrites an initialiser with each __rand__ scalar at the start of its words.
class StoredImage {
public:
  StoredImage(Constant *Initializer, const DataLayout &DL)
      : Initializer(Initializer), DL(DL) {}

  Constant *build(Layout Object);

private:
  void addChunks(Constant *Part, uint64_t Offset);
  void placeData(Layout Node, uint64_t Offset, uint64_t StoredOffset);

  Constant *Initializer;
  const DataLayout &DL;
  /// The parts that are not zero, by offset. None crosses a field's edge.
  std::map<uint64_t, Constant *> Chunks;
};

} // namespace

void StoredImage::addChunks(Constant *Part, uint64_t Offset) {
  if (Part->isNullValue() || isa<UndefValue>(Part))
    return;
  if (auto *Struct = dyn_cast<ConstantStruct>(Part)) {
    const StructLayout *Fields = DL.getStructLayout(Struct->getType());
    for (unsigned I = 0; I < Struct->getNumOperands(); ++I)
      addChunks(Struct->getOperand(I), Offset + Fields->getElementOffset(I));
  } else if (auto *Array = dyn_cast<ConstantArray>(Part)) {
    uint64_t Stride = DL.getTypeAllocSize(Array->getType()->getElementType());
    for (unsigned I = 0; I < Array->getNumOperands(); ++I)
      addChunks(Array->getOperand(I), Offset + I * Stride);
  } else {
    Chunks[Offset] = Part;
  }
}

/// Calls Visit for each member or element of Node that holds data.
static void
forEachDataChild(Layout Node,
                 function_ref<void(Layout, uint64_t, uint64_t)> Visit) {
  if (Node.kind() == Layout::Record) {
    for (const Layout::Member &M : Node.members())
      if (M.Contents.holdsData())
        Visit(M.Contents, M.Offset, M.StoredOffset);
  } else if (Node.kind() == Layout::Array) {
    Layout Element = Node.element();
    for (uint64_t I = 0, Count = Node.count(); I < Count; ++I)
      Visit(Element, I * Element.size(), I * Element.storedSize());
  }
}

void StoredImage::placeData(Layout Node, uint64_t Offset,
                            uint64_t StoredOffset) {
  if (Node.kind() != Layout::Scalar)
    return forEachDataChild(Node, [&](Layout Child, uint64_t At, uint64_t To) {
      placeData(Child, Offset + At, StoredOffset + To);
    });
  Chunks.erase(Chunks.lower_bound(StoredOffset),
               Chunks.lower_bound(StoredOffset + Node.storedSize()));
  Type *Bits = Type::getIntNTy(Initializer->getContext(), 8 * Node.size());
  addChunks(ConstantFoldLoadFromConst(Initializer, Bits, APInt(64, Offset), DL),
            StoredOffset);
}

Constant *StoredImage::build(Layout Object) {
  addChunks(Initializer, 0);
  if (!Chunks.empty())
    placeData(Object, 0, 0);

  SmallVector<Constant *> Fields;
  uint64_t End = 0;
  auto PadTo = [&](uint64_t Offset) {
    if (Offset > End)
      Fields.push_back(ConstantAggregateZero::get(ArrayType::get(
          Type::getInt8Ty(Initializer->getContext()), Offset - End)));
  };
  for (auto [Offset, Part] : Chunks) {
    PadTo(Offset);
    Fields.push_back(Part);
    End = Offset + DL.getTypeAllocSize(Part->getType());
  }
  PadTo(std::max<uint64_t>(Object.storedSize(),
                           DL.getTypeAllocSize(Initializer->getType())));
  return ConstantStruct::getAnon(Fields, /*Packed=*/true);
}

// llvm.compiler.used holds the prepared objects until they are released. Those
// that the user put there must stay, so ours carry this metadata.
static constexpr StringLiteral PinnedMetadata = "regvault.pinned";

void regvault::prepareStaticObjects(Module &M) {
  SmallVector<GlobalValue *> Used, Pinned;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/false);
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/true);
  SmallPtrSet<GlobalValue *, 8> AlreadyUsed(from_range, Used);

  for (GlobalVariable &Object : M.globals()) {
    MDNode *Description = Object.getMetadata(StaticObjectMetadata);
    if (!Description)
      continue;
    Object.setMetadata(StaticObjectMetadata, nullptr);
    Layout Contents = Subject::decode(Description).Contents;
    if (Contents.holdsData()) {
      Object.replaceInitializer(
          StoredImage(Object.getInitializer(), M.getDataLayout())
              .build(Contents));
      Object.setAlignment(
          std::max(Object.getAlign().valueOrOne(), Align(WordSize)));
    } else if (Object.getInitializer()->isNullValue()) {
      continue;
    }
    // Each definition has its own table, which must describe its own copy.
    if (Object.hasCommonLinkage())
      Object.setLinkage(GlobalValue::WeakAnyLinkage);
    Object.setExternallyInitialized(true);
    Object.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    Object.setMetadata(PreparedObjectMetadata, Description);
    if (Object.isConstant())
      Object.setMetadata(ConstantObjectMetadata, Description);
    if (!AlreadyUsed.contains(&Object)) {
      Object.setMetadata(PinnedMetadata, MDNode::get(M.getContext(), {}));
      Pinned.push_back(&Object);
    }
  }
  if (!Pinned.empty())
    appendToCompilerUsed(M, Pinned);
}

static bool isOnlyRead(const Value &Address) {
  return all_of(Address.users(), [](const User *User) {
    if (isa<GEPOperator>(User))
      return isOnlyRead(*User);
    if (isa<PtrToIntOperator>(User))
      return isOnlyTweak(*User, /*OfData=*/true);
    if (const auto *Load = dyn_cast<LoadInst>(User))
      return !Load->isVolatile();
    return isa<ConstantArray>(User) && User->hasOneUser() &&
           User->user_back()->getName() == "llvm.compiler.used";
  });
}

bool regvault::inferConstantObjects(Module &M) {
  bool Changed = false;
  for (GlobalVariable &Object : M.globals()) {
    if (!Object.hasLocalLinkage() || Object.isConstant() ||
        Object.hasSection() || !Object.getMetadata(PinnedMetadata))
      continue;
    Object.removeDeadConstantUsers();
    if (!isOnlyRead(Object))
      continue;
    Object.setConstant(true);
    Object.setMetadata(ConstantObjectMetadata,
                       Object.getMetadata(PreparedObjectMetadata));
    Changed = true;
  }
  return Changed;
}

bool regvault::releaseStaticObjects(Module &M) {
  SmallPtrSet<Constant *, 8> Pinned;
  for (GlobalVariable &Object : M.globals()) {
    if (Object.getMetadata(PinnedMetadata))
      Pinned.insert(&Object);
    Object.setMetadata(PinnedMetadata, nullptr);
  }
  if (Pinned.empty())
    return false;
  removeFromUsedLists(M, [&](Constant *C) { return Pinned.contains(C); });
  return true;
}

// SPDX-License-Identifier: MIT
//
// Emits the table of slots.h. Each object has its own part, tied to the
// object's section, so that the linker discards the two together.

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/RegVault/Lowering.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

struct Run {
  Layout Scalar;
  uint64_t Offset;
  uint64_t Count = 1;
  uint64_t Stride = 0;
};

} // namespace

/// Repeats Inner for each element, running along the longer dimension.
static void repeatRun(const Run &Inner, uint64_t Count, uint64_t Stride,
                      SmallVectorImpl<Run> &Runs) {
  if (Inner.Count * Inner.Stride == Stride) {
    Runs.push_back(
        {Inner.Scalar, Inner.Offset, Inner.Count * Count, Inner.Stride});
  } else if (Inner.Count <= Count) {
    for (uint64_t I = 0; I < Inner.Count; ++I)
      Runs.push_back(
          {Inner.Scalar, Inner.Offset + I * Inner.Stride, Count, Stride});
  } else {
    for (uint64_t I = 0; I < Count; ++I)
      Runs.push_back(
          {Inner.Scalar, Inner.Offset + I * Stride, Inner.Count, Inner.Stride});
  }
}

static void collectRuns(Layout Node, uint64_t Offset,
                        SmallVectorImpl<Run> &Runs) {
  if (Node.kind() == Layout::Scalar) {
    Runs.push_back({Node, Offset});
  } else if (Node.kind() == Layout::Record) {
    for (const Layout::Member &M : Node.members())
      collectRuns(M.Contents, Offset + M.StoredOffset, Runs);
  } else {
    SmallVector<Run> InElement;
    collectRuns(Node.element(), Offset, InElement);
    for (const Run &Inner : InElement)
      repeatRun(Inner, Node.count(), Node.element().storedSize(), Runs);
  }
}

/// NULL is stored as it is, and most entries of most tables are NULL.
static bool isAllNull(const Run &Values, GlobalVariable &Object) {
  if (Values.Scalar.holdsData())
    return false;
  Constant *Initializer = Object.getInitializer();
  return Initializer->isNullValue() ||
         all_of(seq(Values.Count), [&](uint64_t I) {
           Constant *Pointer = ConstantFoldLoadFromConst(
               Initializer, Object.getType(),
               APInt(64, Values.Offset + I * Values.Stride),
               Object.getDataLayout());
           return Pointer &&
                  (Pointer->isNullValue() || isa<UndefValue>(Pointer));
         });
}

static GlobalVariable *emitTable(GlobalVariable &Object, ArrayRef<Run> Runs) {
  IRBuilder<> B(Object.getContext());
  Module &M = *Object.getParent();
  // Another definition may take the name; this table is for this copy.
  Constant *ThisCopy = &Object;
  if (Object.isInterposable() || !Object.isDSOLocal())
    ThisCopy = GlobalAlias::create(GlobalValue::PrivateLinkage,
                                   Object.getName() + ".regvault", &Object);

  Type *I32 = B.getInt32Ty(), *I64 = B.getInt64Ty();
  auto *Entry = StructType::get(I32, I32, I32, B.getInt16Ty(), B.getInt8Ty(),
                                B.getInt8Ty());
  auto *TableType = ArrayType::get(Entry, Runs.size());
  auto *Table = new GlobalVariable(M, TableType, /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, nullptr,
                                   "regvault.slots");
  Constant *Distance =
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(ThisCopy, I64),
                           ConstantExpr::getPtrToInt(Table, I64));
  SmallVector<Constant *> Entries;
  for (const Run &Values : Runs) {
    Constant *FromEntry = ConstantExpr::getAdd(
        Distance,
        B.getInt64(Values.Offset - Entries.size() * sizeof(regvault_slot)));
    Entries.push_back(ConstantStruct::get(
        Entry, ConstantExpr::getTrunc(FromEntry, I32), B.getInt32(Values.Count),
        B.getInt32(Values.Stride), B.getInt16(Values.Scalar.discriminator()),
        B.getInt8(Values.Scalar.form()), B.getInt8(Values.Scalar.isBound())));
  }
  Table->setInitializer(ConstantArray::get(TableType, Entries));
  Table->setSection(REGVAULT_SLOT_SECTION);
  Table->setAlignment(Align(alignof(regvault_slot)));
  Table->setMetadata(
      LLVMContext::MD_associated,
      MDNode::get(M.getContext(), ValueAsMetadata::get(&Object)));
  // A sanitizer's padding would read as entries.
  GlobalValue::SanitizerMetadata Uninstrumented;
  Uninstrumented.NoAddress = Uninstrumented.NoHWAddress = true;
  Table->setSanitizerMetadata(Uninstrumented);
  return Table;
}

/// Makes a link without the runtime fail, instead of leaving slots in clear.
static void requireRuntime(Module &M) {
  auto *Runtime = cast<GlobalValue>(M.getOrInsertGlobal(
      REGVAULT_RUNTIME_SYMBOL_NAME, Type::getInt8Ty(M.getContext())));
  Runtime->setVisibility(GlobalValue::HiddenVisibility);
  appendToUsed(M, new GlobalVariable(M, Runtime->getType(), /*isConstant=*/true,
                                     GlobalValue::PrivateLinkage, Runtime,
                                     "regvault.runtime"));
}

/// What this module's ifunc resolvers can reach. They run during relocation,
/// before any table is applied.
static SmallPtrSet<const Constant *, 16> reachedByResolvers(const Module &M) {
  SmallPtrSet<const Constant *, 16> Reached;
  SmallVector<const Constant *> Pending;
  auto Add = [&](const Constant *C) {
    if (C && Reached.insert(C).second)
      Pending.push_back(C);
  };
  auto AddOperands = [&](const User &U) {
    for (const Value *Operand : U.operands())
      if (const auto *C = dyn_cast<Constant>(Operand); C && !isa<Function>(C))
        Add(C);
  };
  for (const GlobalIFunc &Indirect : M.ifuncs())
    Add(Indirect.getResolverFunction());
  while (!Pending.empty()) {
    const Constant *Next = Pending.pop_back_val();
    const auto *F = dyn_cast<Function>(Next);
    if (!F) {
      AddOperands(*Next);
      continue;
    }
    // A resolver runs what it calls, but not what it merely returns.
    for (const Instruction &I : instructions(*F)) {
      AddOperands(I);
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Add(Call->getCalledFunction());
    }
  }
  return Reached;
}

void regvault::emitSlotTables(Module &M) {
  SmallPtrSet<const Constant *, 16> UsedEarly = reachedByResolvers(M);
  SmallVector<GlobalValue *> Kept;
  for (GlobalVariable *Object : to_vector(make_pointer_range(M.globals()))) {
    MDNode *Description = Object->getMetadata(PreparedObjectMetadata);
    if (!Description)
      continue;
    Object->setMetadata(PreparedObjectMetadata, nullptr);
    Subject Described = Subject::decode(Description);
    SmallVector<Run> Runs;
    collectRuns(Described.Contents, 0, Runs);
    erase_if(Runs, [&](const Run &R) { return isAllNull(R, *Object); });
    if (Runs.empty())
      continue;
    if (Object->isThreadLocal()) {
      Described.reportError("is thread-local, so nothing would encrypt its "
                            "initial value; assign it in each thread");
      continue;
    }
    if (UsedEarly.contains(Object)) {
      Described.reportError("is used by an ifunc resolver, which runs before "
                            "static objects are encrypted; leave it in clear");
      continue;
    }
    if (!isInt<32>(Described.Contents.storedSize())) {
      Described.reportError(
          "is larger than the 2 GiB that a slot table covers");
      continue;
    }
    // Like relocated constants, these are written once and then protected.
    if (Object->isConstant() && !Object->hasSection()) {
      Object->setSection((".data.rel.ro." + Object->getName()).str());
      Object->setConstant(false);
    }
    // Merged with other globals, the object would lose the table's section.
    Kept.append({Object, emitTable(*Object, Runs)});
  }
  if (Kept.empty())
    return;
  appendToCompilerUsed(M, Kept);
  if (M.getModuleFlag(HostedFlag))
    requireRuntime(M);
}

// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Marks.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/RegVault/Cipher.h"

using namespace llvm;
using namespace llvm::regvault;

static MDNode *metadataOperand(const CallInst &Call, unsigned Index) {
  return cast<MDNode>(
      cast<MetadataAsValue>(Call.getArgOperand(Index))->getMetadata());
}

MDNode *Subject::encode() const {
  LLVMContext &Context = Contents.node()->getContext();
  return MDNode::get(Context, {Contents.node(), MDString::get(Context, Name),
                               ConstantAsMetadata::get(ConstantInt::get(
                                   Type::getInt64Ty(Context), Location))});
}

Subject Subject::decode(const MDNode *Node) {
  return {Layout(Node->getOperand(0)),
          cast<MDString>(Node->getOperand(1))->getString(),
          mdconst::extract<ConstantInt>(Node->getOperand(2))->getZExtValue()};
}

void Subject::reportError(const Twine &Problem) const {
  // The one kind of diagnostic that Clang locates without debug information.
  Contents.node()->getContext().diagnose(
      DiagnosticInfoInlineAsm(Location, "'" + Name + "' " + Problem));
}

Value *regvault::emitMark(IRBuilderBase &B, Value *Address,
                          const Subject &Marked) {
  Value *Operand = MetadataAsValue::get(B.getContext(), Marked.encode());
  Type *Pointer = B.getPtrTy();
  Function *Mark = declarePureOperation(
      *B.GetInsertBlock()->getModule(), MarkName,
      FunctionType::get(Pointer, {Pointer, Operand->getType()}, false));
  return B.CreateCall(Mark, {Address, Operand});
}

bool regvault::isMark(const Value *V) { return isCallTo(MarkName, V); }

Subject regvault::subjectOf(const CallInst &Mark) {
  return Subject::decode(metadataOperand(Mark, 1));
}

void FixupRequest::emit(IRBuilderBase &B) const {
  Value *Operands[] = {B.getInt32(static_cast<unsigned>(Action)),
                       Address,
                       B.getInt64(Alignment.value()),
                       OldAddress,
                       Bytes,
                       MetadataAsValue::get(B.getContext(), Element.node())};
  auto Types = map_to_vector(Operands, [](Value *V) { return V->getType(); });
  B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                   FixupName, FunctionType::get(B.getVoidTy(), Types, false)),
               Operands);
}

FixupRequest FixupRequest::decode(const CallInst &Call) {
  auto Number = [&](unsigned Index) {
    return cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue();
  };
  return {static_cast<Fixup>(Number(0)),
          Call.getArgOperand(1),
          Align(Number(2)),
          Call.getArgOperand(3),
          Call.getArgOperand(4),
          Layout(metadataOperand(Call, 5))};
}

SmallVector<CallInst *> regvault::callsTo(StringRef Name, Function &F) {
  SmallVector<CallInst *> Calls;
  if (Function *Callee = F.getParent()->getFunction(Name))
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && Call->getCalledOperand() == Callee)
        Calls.push_back(Call);
  return Calls;
}

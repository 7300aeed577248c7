// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Cipher.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::regvault;

static constexpr StringLiteral EncryptName = "llvm.regvault.encrypt";
static constexpr StringLiteral DecryptName = "llvm.regvault.decrypt";

bool regvault::isCallTo(StringRef Name, const Value *V) {
  const auto *Call = dyn_cast_or_null<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isIntrinsic() && !Callee->getIntrinsicID() &&
         Callee->getName() == Name;
}

std::optional<CipherOperation> regvault::matchCipher(const Value *V) {
  bool Encrypts = isCallTo(EncryptName, V);
  if (!Encrypts && !isCallTo(DecryptName, V))
    return std::nullopt;
  auto Immediate = [&](unsigned Index) -> unsigned {
    return cast<ConstantInt>(cast<CallInst>(V)->getArgOperand(Index))
        ->getZExtValue();
  };
  return CipherOperation{Encrypts ? Direction::Encrypt : Direction::Decrypt,
                         Immediate(2), Immediate(3), Immediate(4)};
}

Function *regvault::declarePureOperation(Module &M, StringRef Name,
                                         FunctionType *Type) {
  if (Function *Existing = M.getFunction(Name))
    return Existing;
  Function *F = Function::Create(Type, Function::ExternalLinkage, Name, M);
  F->setDoesNotAccessMemory();
  for (Attribute::AttrKind Kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync,
        Attribute::NoFree, Attribute::NoCallback})
    F->addFnAttr(Kind);
  // An i32 parameter becomes an instruction field, so it must stay constant.
  for (Argument &Parameter : F->args())
    if (Parameter.getType()->isIntegerTy(32))
      Parameter.addAttr(Attribute::ImmArg);
  return F;
}

Value *regvault::emitCipher(IRBuilderBase &B, CipherOperation Operation,
                            Value *Input, Value *Tweak) {
  Type *Word = B.getInt64Ty(), *Field = B.getInt32Ty();
  Function *Callee = declarePureOperation(
      *B.GetInsertBlock()->getModule(),
      Operation.Dir == Direction::Encrypt ? EncryptName : DecryptName,
      FunctionType::get(Word, {Word, Word, Field, Field, Field}, false));
  return B.CreateCall(Callee,
                      {Input, Tweak, B.getInt32(Operation.Key),
                       B.getInt32(Operation.Start), B.getInt32(Operation.End)});
}

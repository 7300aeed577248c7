// SPDX-License-Identifier: MIT
//
// The last look at a function's IR, shared by every instruction selector.

#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Pass.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/Cipher.h"
#include "llvm/RegVault/CodeGenHooks.h"
#include "llvm/RegVault/Policy.h"
#include "llvm/RegVault/Spill.h"
#include "llvm/RegVault/isa.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::regvault;

/// A caller's return address comes from its frame record, where it is encrypted
/// with the frame's address as the tweak.
static void decryptCallerAddress(IntrinsicInst &Request, const Backend &B) {
  IRBuilder<> Builder(&Request);
  Type *Word = Builder.getInt64Ty();
  Value *Frame = Builder.CreateIntrinsic(
      Intrinsic::frameaddress, Builder.getPtrTy(), Request.getArgOperand(0));
  Value *Slot = Builder.CreatePtrAdd(
      Frame, ConstantInt::getSigned(Word, B.Desc.ReturnAddressOffset));
  Value *Saved = Builder.CreateLoad(Word, Slot);
  Value *Plain = emitCipher(Builder, {Direction::Decrypt, REGVAULT_KEY_T},
                            Saved, Builder.CreatePtrToInt(Frame, Word));
  Request.replaceAllUsesWith(Builder.CreateIntToPtr(Plain, Request.getType()));
  Request.eraseFromParent();
}

static bool asksForCallerAddress(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::returnaddress &&
         !cast<Constant>(Call->getArgOperand(0))->isNullValue();
}

static std::string requirement(const Backend *B) {
  if (!B)
    return "a little-endian, 64-bit target";
  return std::string("the ") + B->Desc.Extension + " extension";
}

/// Why the backend cannot select this operation; empty if it can.
static std::string objectionTo(const CipherOperation &Cipher, const Backend *B,
                               bool HasExtension) {
  if (!HasExtension)
    return "a RegVault cipher operation needs " + requirement(B);
  if (Cipher.Key >= REGVAULT_KEY_COUNT)
    return "RegVault has no key " + std::to_string(Cipher.Key);
  if (Cipher.Start > Cipher.End || Cipher.End >= BytesPerWord ||
      !B->canEncodeRange(Cipher.Start, Cipher.End))
    return "this target's RegVault instructions cannot cover bytes " +
           std::to_string(Cipher.Start) + " to " + std::to_string(Cipher.End);
  return {};
}

namespace {

class PreparePass : public FunctionPass {
public:
  static inline char ID = 0;

  explicit PreparePass(const TargetMachine &TM) : FunctionPass(ID), TM(TM) {}

  StringRef getPassName() const override { return "RegVault preparation"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
  }

  bool runOnFunction(Function &F) override;

private:
  const TargetMachine &TM;
};

} // namespace

bool PreparePass::runOnFunction(Function &F) {
  const Backend *B = Backend::find(TM.getTargetTriple());
  bool HasExtension = B && TM.getSubtargetImpl(F)->hasFeature(B->Desc.Feature);
  bool Return = isProtected(F, ReturnProtection, HasExtension);
  bool Spills = isProtected(F, SpillProtection, HasExtension);
  bool Refused = (Return || Spills) && !HasExtension;
  if (Refused)
    refuse(F, "RegVault protection needs " + requirement(B));

  bool HasCipher = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (Return && HasExtension && asksForCallerAddress(I)) {
      decryptCallerAddress(cast<IntrinsicInst>(I), *B);
    } else if (std::optional<CipherOperation> Cipher = matchCipher(&I)) {
      HasCipher = true;
      std::string Objection = objectionTo(*Cipher, B, HasExtension);
      if (Objection.empty())
        continue;
      if (!std::exchange(Refused, true))
        refuse(F, Objection, I.getDebugLoc());
      I.replaceAllUsesWith(PoisonValue::get(I.getType()));
      I.eraseFromParent();
    }
  }

  bool HoldsSecrets =
      Spills && !Refused && (HasCipher || F.hasFnAttribute(SensitiveFunction));
  if (HoldsSecrets) {
    F.addFnAttr(SecretsAttribute);
    if (F.hasOptNone() || TM.getOptLevel() == CodeGenOptLevel::None)
      promoteSecretLocals(F);
    reportSecretLocals(F);
  }
  // A call to outlined code saves the return address, in clear, after the
  // frame has been protected and the registers have been scrubbed.
  if (Return || HoldsSecrets)
    F.addFnAttr("nooutline");
  return Return || HasCipher || HoldsSecrets;
}

FunctionPass *regvault::createPreparePass(const TargetMachine &TM) {
  return new PreparePass(TM);
}

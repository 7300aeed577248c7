// SPDX-License-Identifier: MIT
//
// The last IR step: function-pointer operations become cipher calls, and the
// object file gets its list of functions.

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/RegVault/Cipher.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Pipeline.h"
#include "llvm/RegVault/Policy.h"
#include "llvm/RegVault/Slot.h"
#include "llvm/RegVault/isa.h"
#include "llvm/RegVault/marker.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

class ExpandPass : public FunctionPass {
public:
  static inline char ID;
  ExpandPass() : FunctionPass(ID) {}

  StringRef getPassName() const override { return "RegVault expansion"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
  }
  bool doInitialization(Module &M) override;
  bool runOnFunction(Function &F) override;
};

} // namespace

/// Input through the cipher, except that zero stays zero.
static Value *emitKeepingNull(IRBuilderBase &B, Direction Dir, Value *Input,
                              Value *Tweak, bool MayBeNull) {
  Value *Output = emitCipher(B, {Dir, REGVAULT_KEY_A}, Input, Tweak);
  if (!MayBeNull)
    return Output;
  // A mask, since a select becomes a branch on most RISC-V cores.
  return B.CreateAnd(Output,
                     B.CreateSExt(B.CreateIsNotNull(Input), B.getInt64Ty()));
}

static bool isCalled(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U);
}

bool ExpandPass::runOnFunction(Function &F) {
  if (!callsTo(MarkName, F).empty() || !callsTo(FixupName, F).empty()) {
    if (!F.getContext().getDiagHandlerPtr()->HasErrors)
      F.getContext().diagnose(DiagnosticInfoUnsupported(
          F, "RegVault's marks were not lowered; run the LLVM passes first"));
    for (CallInst *Mark : callsTo(MarkName, F)) {
      Mark->replaceAllUsesWith(Mark->getArgOperand(0));
      Mark->eraseFromParent();
    }
    for (CallInst *Fixup : callsTo(FixupName, F))
      Fixup->eraseFromParent();
  }

  SmallVector<CallInst *> Calls = callsTo(EncodeName, F);
  append_range(Calls, callsTo(DecodeName, F));
  for (CallInst *Call : Calls) {
    IRBuilder<> B(Call);
    Value *Input = Call->getArgOperand(0), *Tweak = Call->getArgOperand(1);
    Value *Result;
    if (Input->getType()->isPointerTy()) {
      const auto *Target = dyn_cast<Function>(Input);
      Result = emitKeepingNull(B, Direction::Encrypt,
                               B.CreatePtrToInt(Input, B.getInt64Ty()), Tweak,
                               !Target || Target->hasExternalWeakLinkage());
    } else {
      // Calling NULL is undefined; what zero decrypts to faults just the same.
      Result =
          B.CreateIntToPtr(emitKeepingNull(B, Direction::Decrypt, Input, Tweak,
                                           !all_of(Call->uses(), isCalled)),
                           Call->getType());
    }
    Call->replaceAllUsesWith(Result);
    Call->eraseFromParent();
  }
  return !Calls.empty();
}

static std::string quotedSymbol(const Function &F) {
  StringRef Name = GlobalValue::dropLLVMManglingEscape(F.getName());
  std::string Quoted = "\"";
  for (char C : Name) {
    if (C == '"' || C == '\\')
      Quoted += '\\';
    Quoted += C;
  }
  return Quoted + '"';
}

bool ExpandPass::doInitialization(Module &M) {
  std::string List;
  for (const Function &F : M) {
    // With LTO, functions from plain files have no decision and are foreign.
    if (F.isDeclarationForLinker() || F.hasPrivateLinkage() ||
        !F.hasFnAttribute(ReturnProtection))
      continue;
    unsigned Flags = isProtected(F, ReturnProtection, true)
                         ? REGVAULT_FUNCTION_RETURN_PROTECTED
                         : 0;
    List += "\t.quad " + quotedSymbol(F) + ", " + utostr(Flags) + "\n";
  }
  if (List.empty())
    return false;
  M.appendModuleInlineAsm("\t.pushsection " REGVAULT_FUNCTION_SECTION
                          ",\"\",@progbits\n" +
                          List + "\t.popsection");
  return true;
}

FunctionPass *regvault::createExpandPass() { return new ExpandPass; }

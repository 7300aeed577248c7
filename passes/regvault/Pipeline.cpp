// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Pipeline.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/RegVault/DataUses.h"
#include "llvm/RegVault/Lowering.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Policy.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

bool hasStoredForms(const Module &M) {
  return M.getModuleFlag(DataProtection) ||
         M.getModuleFlag(FunctionPointerProtection);
}

struct LowerPass : PassInfoMixin<LowerPass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (!hasStoredForms(M))
      return PreservedAnalyses::all();
    SmallPtrSet<Function *, 16> Marked;
    for (StringRef Name : {MarkName, FixupName})
      if (Function *Operation = M.getFunction(Name))
        for (User *Call : Operation->users())
          Marked.insert(cast<Instruction>(Call)->getFunction());
    // Inlining must see callees whose own marks are still there.
    for (Function &F : M)
      if (Marked.contains(&F))
        exposeDataUses(F);
    for (Function &F : M) {
      if (!Marked.contains(&F))
        continue;
      lowerData(F);
      lowerFunctionPointers(F);
      lowerFixups(F);
    }
    prepareStaticObjects(M);
    return PreservedAnalyses::none();
  }
};

struct FoldPass : PassInfoMixin<FoldPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    if (!hasStoredForms(*F.getParent()) || !foldCiphers(F))
      return PreservedAnalyses::all();
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

struct InferConstantsPass : PassInfoMixin<InferConstantsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    // As with GlobalOpt, a newly constant object leaves every analysis true.
    if (hasStoredForms(M))
      inferConstantObjects(M);
    return PreservedAnalyses::all();
  }
};

/// Runs last, so that a table does not keep an unused object alive, and with
/// it functions that may not be linked at all.
struct SlotTablePass : PassInfoMixin<SlotTablePass> {
  bool Optimizing;

  explicit SlotTablePass(bool Optimizing) : Optimizing(Optimizing) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (!hasStoredForms(M))
      return PreservedAnalyses::all();
    if (releaseStaticObjects(M) && Optimizing)
      Analyses.invalidate(M, GlobalDCEPass().run(M, Analyses));
    emitSlotTables(M);
    return PreservedAnalyses::none();
  }
};

} // namespace

void regvault::registerPasses(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(LowerPass());
      });
  auto AddFolding = [](ModulePassManager &Passes, OptimizationLevel Level,
                       ThinOrFullLTOPhase) {
    if (Level == OptimizationLevel::O0)
      return;
    Passes.addPass(InferConstantsPass());
    Passes.addPass(createModuleToFunctionPassAdaptor(FoldPass()));
  };
  PB.registerPipelineEarlySimplificationEPCallback(AddFolding);
  PB.registerOptimizerEarlyEPCallback(AddFolding);
  PB.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(FoldPass());
      });
  PB.registerOptimizerLastEPCallback([](ModulePassManager &Passes,
                                        OptimizationLevel Level,
                                        ThinOrFullLTOPhase) {
    Passes.addPass(SlotTablePass(Level != OptimizationLevel::O0));
  });
}

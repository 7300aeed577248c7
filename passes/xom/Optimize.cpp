// SPDX-License-Identifier: MIT
//
// LLVM's -O2, less what would undo an author's care for registers and size.

#include "Placeholders.h"
#include "Stub.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace xom;

static void describePlaceholder(Function &F, const Placeholder &P) {
  F.setDoesNotThrow();
  F.setWillReturn();
  // Merging calls from two paths would make the offset a variable.
  F.addFnAttr(Attribute::NoMerge);
  if (P.StaysInPlace)
    F.setOnlyAccessesInaccessibleMemory();
  else
    F.setSpeculatable();
}

static void prepareDefinition(Function &F, bool IsStub, const Machine &Target) {
  F.setLinkage(IsStub ? Function::ExternalLinkage : Function::InternalLinkage);
  F.removeFnAttr(Attribute::OptimizeNone);
  F.removeFnAttr(Attribute::NoInline);
  F.addFnAttr(Attribute::AlwaysInline);
  // The template promises these features and no others.
  F.addFnAttr("target-cpu", Target.CPU);
  F.addFnAttr("tune-cpu", Target.TuneCPU);
  F.addFnAttr("target-features", join(Target.Features, ","));
  F.addFnAttr("min-legal-vector-width", "512");
  F.addFnAttr("frame-pointer", Target.isAArch64() ? "reserved" : "none");
  if (!IsStub)
    return;
  F.setSection("");
  // xom_call extends each argument by its C type, which is not every ABI's way.
  for (Argument &Parameter : F.args()) {
    Parameter.removeAttr(Attribute::SExt);
    Parameter.removeAttr(Attribute::ZExt);
  }
}

void xom::optimize(Module &M, ArrayRef<Stub> Stubs, const Machine &Target) {
  stripNonLineTableDebugInfo(M);
  for (Function &F : M) {
    auto IsThis = [&](const Stub &S) { return S.Name == F.getName(); };
    if (!F.isDeclaration())
      prepareDefinition(F, any_of(Stubs, IsThis), Target);
    else if (std::optional<Placeholder> P = Placeholder::named(F.getName()))
      describePlaceholder(F, *P);
  }

  // Reassociation moves a chain of xors after all its operands, which then
  // need a register each. The vector combiner splits vectors into scalars.
  PassInstrumentationCallbacks Callbacks;
  Callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef Name, const Any &) {
        return Name != "ReassociatePass" && Name != "VectorCombinePass";
      });
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.LoopInterleaving = false;
  Tuning.SLPVectorization = false;

  std::unique_ptr<TargetMachine> TM = Target.createTargetMachine();
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(TM.get(), Tuning, std::nullopt, &Callbacks);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(M, Modules);
}

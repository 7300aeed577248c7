// SPDX-License-Identifier: MIT
//
// Runs LLVM's back end with xomgen's passes in it, and takes the code and the
// offsets of its labels from the object that it writes.

#include "Diagnostics.h"
#include "MachinePasses.h"
#include "Stub.h"

#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/PassInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace xom;

namespace {
struct Strategy {
  /// Otherwise instructions stay in the author's order.
  bool Schedule;
  /// The allocator then spills public values first, but splits ranges less
  /// freely, and cannot say where registers ran out.
  bool ForbidSecretSpills;
};

/// One run of the back end on one stub.
struct Attempt {
  const Machine &Target;
  Strategy How;
  /// Otherwise there is no padding before blocks, to save room.
  bool Aligns;
  Violations Found = {};
  Labels Marks = {};
  unsigned StackSize = 0;
  SmallString<0> Output = {};
};

class Step : public MachineFunctionPass {
public:
  using Action = std::function<void(MachineFunction &)>;
  explicit Step(Action Run) : MachineFunctionPass(ID), Run(std::move(Run)) {}

  StringRef getPassName() const override { return "xomgen step"; }
  bool runOnMachineFunction(MachineFunction &MF) override {
    Run(MF);
    return true;
  }

private:
  static inline char ID;
  Action Run;
};

class ForbidSecretSpills : public MachineFunctionPass {
public:
  explicit ForbidSecretSpills(const Machine &Target)
      : MachineFunctionPass(ID), Target(Target) {}

  StringRef getPassName() const override { return "Forbid secret spills"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<LiveIntervalsWrapperPass>();
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(MachineFunction &MF) override {
    LiveIntervals &Intervals = getAnalysis<LiveIntervalsWrapperPass>().getLIS();
    Taint::walk(
        MF, RegisterFiles(MF, Target), Taint::Values,
        [&](const MachineInstr &MI, const Taint &State) {
          for (const MachineOperand &Operand : MI.operands())
            if (State.readsSecret(Operand) && Operand.getReg().isVirtual())
              Intervals.getInterval(Operand.getReg()).markNotSpillable();
        });
    return false;
  }

private:
  static inline char ID;
  const Machine &Target;
};

/// Edits the back end's pipeline while it is being built.
class Pipeline : public legacy::PassManager {
public:
  Pipeline(Attempt &Run, TargetMachine &TM) : Run(Run), TM(TM) {}
  void add(Pass *Next) override;

private:
  Attempt &Run;
  TargetMachine &TM;

  void afterSelection(MachineFunction &MF);
  void beforeFrameLayout(MachineFunction &MF);
  void beforeEmission(MachineFunction &MF);
};
} // namespace

void Pipeline::add(Pass *Next) {
  const PassInfo *Info = Pass::lookupPassInfo(Next->getPassID());
  StringRef Name = Info ? Info->getPassArgument() : "";
  bool Schedules =
      is_contained({"machine-scheduler", "postmisched", "post-RA-sched"}, Name);
  // The combiner reassociates for latency, with no regard for registers.
  if (Name == "machine-combiner" || (Schedules && !Run.How.Schedule)) {
    delete Next;
    return;
  }
  if (Name == "greedy" && Run.How.ForbidSecretSpills)
    PassManager::add(new ForbidSecretSpills(Run.Target));
  if (Name == "prologepilog" && Run.Target.isRISCV())
    PassManager::add(new Step([this](auto &MF) { beforeFrameLayout(MF); }));
  if (Name.ends_with("-asm-printer"))
    PassManager::add(new Step([this](auto &MF) { beforeEmission(MF); }));
  PassManager::add(Next);
  if (Name == "finalize-isel")
    PassManager::add(new Step([this](auto &MF) { afterSelection(MF); }));
}

void Pipeline::afterSelection(MachineFunction &MF) {
  replaceConstantPool(MF, Run.Target);
  // With a large frame, AArch64 would save x30 to have a scratch register.
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  if (Run.Target.isAArch64() && !Subtarget.getFrameLowering()->hasFP(MF) &&
      !MF.getFrameInfo().hasCalls())
    MF.getRegInfo().disableCalleeSavedRegister(
        Subtarget.getRegisterInfo()->getRARegister());
  // Short of registers, x86 would load even a zero vector from a pool. It does
  // not in the large code model, which changes nothing else until emission.
  if (Run.Target.isX86())
    TM.setCodeModel(CodeModel::Large);
}

void Pipeline::beforeFrameLayout(MachineFunction &MF) {
  if (MF.getProperties().hasFailedRegAlloc())
    return;
  checkSpills(MF, Run.Target, Run.Found);
  if (!Run.Found.OutOfRegisters)
    spillToFloats(MF, Run.Target, Run.Found);
}

void Pipeline::beforeEmission(MachineFunction &MF) {
  TM.setCodeModel(CodeModel::Small);
  if (MF.getProperties().hasFailedRegAlloc() || Run.Found.OutOfRegisters) {
    Run.Found.OutOfRegisters = true;
    return;
  }
  if (!Run.Aligns)
    for (MachineBasicBlock &Block : MF)
      Block.setAlignment(Align(1));
  checkRules(MF, Run.Target, Run.Found);
  if (!Run.Found.Errors)
    wipeAtExits(MF, Run.Target);
  if (Run.Target.isX86())
    nameVectorViews(MF, Run.Target);
  Run.Marks = labelMarks(MF, Run.Target);
  Run.StackSize = MF.getFrameInfo().getStackSize();
}

static void runBackEnd(const Module &M, StringRef Name, Attempt &Run,
                       CodeGenFileType Kind) {
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Alone = CloneModule(
      M, Copies, [&](const GlobalValue *G) { return G->getName() == Name; });

  struct Listener : DiagnosticHandler {
    Violations &Found;
    const Function &F;
    Listener(Violations &Found, const Function &F) : Found(Found), F(F) {}

    bool handleDiagnostics(const DiagnosticInfo &Problem) override {
      std::string Text;
      raw_string_ostream Stream(Text);
      DiagnosticPrinterRawOStream Printer(Stream);
      Problem.print(Printer);
      if (Problem.getSeverity() == DS_Error)
        append(Found.Errors, errorAt(F, StringRef(Text).rtrim()));
      return true;
    }
  };
  M.getContext().setDiagnosticHandler(
      std::make_unique<Listener>(Run.Found, *M.getFunction(Name)));

  std::unique_ptr<TargetMachine> TM = Run.Target.createTargetMachine();
  raw_svector_ostream Stream(Run.Output);
  Pipeline Passes(Run, *TM);
  TM->addPassesToEmitFile(Passes, Stream, nullptr, Kind);
  Passes.run(*Alone);
  M.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
}

static Error extractCode(const Attempt &Run, const Function &F, Stub &S) {
  std::unique_ptr<object::ObjectFile> Object = cantFail(
      object::ObjectFile::createObjectFile({Run.Output.str(), S.Name}));
  for (object::SectionRef Section : Object->sections()) {
    StringRef Name = cantFail(Section.getName());
    if (Name.starts_with(".rela.text"))
      return errorAt(F, "the stub refers to a symbol outside itself");
    if (!Section.isText())
      continue;
    if (Name != ".text")
      return errorAt(F, "a stub cannot have code in another section");
    if (Section.getAlignment() > XOM_ALIGNMENT)
      return errorAt(F, "a stub cannot align code to more than " +
                            Twine(XOM_ALIGNMENT) + " bytes");
    StringRef Code = cantFail(Section.getContents());
    S.Code.assign(Code.begin(), Code.end());
  }
  if (S.Code.size() > XOM_MAX_CODE_SIZE)
    return errorAt(F, "stub '" + S.Name + "' is " + Twine(S.Code.size()) +
                          " bytes, and must fit a page of " +
                          Twine(XOM_MAX_CODE_SIZE) +
                          ": unroll less, or split it");
  if (Run.StackSize > MaxStackSize)
    return errorAt(F, "stub '" + S.Name + "' needs " + Twine(Run.StackSize) +
                          " bytes of stack, and may have " +
                          Twine(MaxStackSize) + ": pass buffers by pointer");

  DenseMap<unsigned, uint16_t> Offsets;
  for (object::SymbolRef Symbol : Object->symbols()) {
    StringRef Name = cantFail(Symbol.getName());
    unsigned Label;
    if (Name.consume_front(Labels::Prefix) && !Name.getAsInteger(10, Label))
      Offsets[Label] = cantFail(Symbol.getValue());
  }
  S.Sites = Run.Marks.Sites;
  for (xom_site &Site : S.Sites)
    Site.offset = Offsets[Site.offset] - siteLength(xom_site_form(Site.form));
  S.Points = Run.Marks.Points;
  for (xom_point &Point : S.Points)
    Point.offset = Offsets[Point.offset];
  S.StackSize = Run.StackSize;
  return recheck(S, Run.Target, F, *Object);
}

static Error generate(const Module &M, Stub &S, const Machine &Target,
                      bool WantAssembly, bool Aligns) {
  // The last one's errors are reported, so it is one that knows the lines.
  static constexpr Strategy Strategies[] = {
      {false, true}, {true, true}, {true, false}, {false, false}};
  for (const Strategy *How = Strategies;; ++How) {
    Attempt Run{Target, *How, Aligns};
    runBackEnd(M, S.Name, Run, CodeGenFileType::ObjectFile);
    if (Run.Found.OutOfRegisters && How + 1 != std::end(Strategies)) {
      consumeError(std::move(Run.Found.Errors));
      continue;
    }
    if (WantAssembly) {
      Attempt Again{Target, *How, Aligns};
      runBackEnd(M, S.Name, Again, CodeGenFileType::AssemblyFile);
      consumeError(std::move(Again.Found.Errors));
      // What comes before is the constant pool that is no longer used.
      StringRef Text = Again.Output;
      S.Assembly =
          Text.slice(Text.find("\n" + S.Name + ":"), Text.find(".Lfunc_end"));
    }
    if (Run.Found.Errors)
      return std::move(Run.Found.Errors);
    return extractCode(Run, *M.getFunction(S.Name), S);
  }
}

Error xom::generateCode(const Module &M, Stub &S, const Machine &Target,
                        bool WantAssembly) {
  Error Result = generate(M, S, Target, WantAssembly, /*Aligns=*/true);
  if (S.Code.size() <= XOM_MAX_CODE_SIZE)
    return Result;
  consumeError(std::move(Result));
  return generate(M, S, Target, WantAssembly, /*Aligns=*/false);
}

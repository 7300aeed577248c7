// SPDX-License-Identifier: MIT

#include "Architecture.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;
using namespace xom::verify;

bool Decoded::isAny(std::initializer_list<StringRef> Names) const {
  return is_contained(Names, Name);
}

bool Decoded::startsWithAny(std::initializer_list<StringRef> Prefixes) const {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

bool Decoded::hasEqualSources() const {
  unsigned First = Desc->getNumDefs();
  if (Operands.size() != First + 2)
    return false;
  const MCOperand &A = Operands.getOperand(First);
  const MCOperand &B = Operands.getOperand(First + 1);
  return A.isReg() && B.isReg() && A.getReg() == B.getReg();
}

struct Architecture::Tables {
  Tables(const Target &T, const Triple &Machine, StringRef Features)
      : Registers(T.createMCRegInfo(Machine)),
        AsmInfo(T.createMCAsmInfo(*Registers, Machine, Options)),
        Subtarget(T.createMCSubtargetInfo(Machine, "", Features)),
        Instructions(T.createMCInstrInfo()),
        Analysis(T.createMCInstrAnalysis(Instructions.get())),
        Context(Machine, AsmInfo.get(), Registers.get(), Subtarget.get()),
        Disassembler(T.createMCDisassembler(*Subtarget, Context)),
        Printer(T.createMCInstPrinter(Machine, 0, *AsmInfo, *Instructions,
                                      *Registers)) {
    Printer->setPrintBranchImmAsAddress(true);
  }

  MCTargetOptions Options;
  std::unique_ptr<const MCRegisterInfo> Registers;
  std::unique_ptr<const MCAsmInfo> AsmInfo;
  std::unique_ptr<const MCSubtargetInfo> Subtarget;
  std::unique_ptr<const MCInstrInfo> Instructions;
  std::unique_ptr<const MCInstrAnalysis> Analysis;
  MCContext Context;
  std::unique_ptr<const MCDisassembler> Disassembler;
  std::unique_ptr<MCInstPrinter> Printer;
};

Architecture::Architecture(StringRef TripleName, StringRef BaseFeatures,
                           const xom_template &Stub) {
  // Only what the stub declares, so that anything else does not decode.
  std::string Features = BaseFeatures.str();
#define ADD_FEATURE(Arch, Name, Bit, LLVMName)                                 \
  if (Stub.arch == XOM_ARCH_##Arch && (Stub.features & XOM_##Arch##_##Name))   \
    Features += ",+" LLVMName;
  XOM_FEATURES(ADD_FEATURE)
#undef ADD_FEATURE

  Triple Machine(TripleName);
  std::string Problem;
  const Target *T = TargetRegistry::lookupTarget(Machine, Problem);
  if (!T)
    reportFatalUsageError(Twine(Problem));
  MC = std::make_unique<Tables>(*T, Machine, Features);
}

Architecture::~Architecture() = default;

std::unique_ptr<Architecture> Architecture::create(const xom_template &Stub) {
  switch (Stub.arch) {
  case XOM_ARCH_X86_64:
    return createX86(Stub);
  case XOM_ARCH_AARCH64:
    return createAArch64(Stub);
  case XOM_ARCH_RISCV64:
    return createRISCV(Stub);
  default:
    return nullptr;
  }
}

std::optional<Decoded> Architecture::decode(ArrayRef<uint8_t> Code,
                                            unsigned Offset) const {
  Decoded I;
  uint64_t Size = 0;
  if (MC->Disassembler->getInstruction(I.Operands, Size,
                                       Code.drop_front(Offset), Offset,
                                       nulls()) != MCDisassembler::Success)
    return std::nullopt;
  I.Offset = Offset;
  I.Size = Size;
  I.Name = MC->Instructions->getName(I.Operands.getOpcode());
  I.Desc = &MC->Instructions->get(I.Operands.getOpcode());
  uint64_t Target = 0;
  if (MC->Analysis->isBranch(I.Operands) &&
      MC->Analysis->evaluateBranch(I.Operands, Offset, Size, Target))
    I.Target = Target;
  return I;
}

std::string Architecture::print(const Decoded &I) const {
  std::string Text;
  raw_string_ostream Out(Text);
  // x86 counts branches from the next instruction.
  bool FromNext = MC->Subtarget->getTargetTriple().isX86();
  MC->Printer->printInst(&I.Operands, I.Offset + (FromNext ? I.Size : 0), "",
                         *MC->Subtarget, Out);
  replace(Text, '\t', ' ');
  return StringRef(Text).trim().str();
}

StringRef Architecture::registerName(const MCOperand &Operand) const {
  return Operand.isReg() && Operand.getReg()
             ? MC->Registers->getName(Operand.getReg())
             : "";
}

Accesses Architecture::operand(const Decoded &I, unsigned Index) const {
  StringRef Name = registerName(I.Operands.getOperand(Index));
  return Name.empty() ? Accesses() : locate(Name).value_or(Accesses());
}

static Effect::Flow flowOf(const MCInstrAnalysis &Analysis, const Decoded &I) {
  if (Analysis.isCall(I.Operands))
    return Effect::Call;
  // Each architecture names its one way to return.
  if (Analysis.isReturn(I.Operands))
    return Effect::IndirectJump;
  if (!Analysis.isBranch(I.Operands))
    return Effect::Next;
  if (!I.Target)
    return Effect::IndirectJump;
  return Analysis.isConditionalBranch(I.Operands) ? Effect::Branch
                                                  : Effect::Jump;
}

Effect Architecture::fromTables(const Decoded &I) const {
  Effect E;
  E.Control = flowOf(*MC->Analysis, I);
  E.Loads = I.Desc->mayLoad();
  E.Stores = I.Desc->mayStore();
  E.VariableTime = I.Desc->mayRaiseFPException();
  E.Unknown = I.Desc->hasUnmodeledSideEffects() && E.Control == Effect::Next;

  auto Add = [&](Accesses &To, StringRef Register) {
    if (Register.empty())
      return;
    if (std::optional<Accesses> Place = locate(Register))
      To.append(*Place);
    else
      E.Unknown = true;
  };
  for (auto [Index, Operand] : enumerate(I.Operands))
    Add(Index < I.Desc->getNumDefs() ? E.Outputs : E.Inputs,
        registerName(Operand));
  for (MCPhysReg Register : I.Desc->implicit_defs())
    Add(E.Outputs, MC->Registers->getName(Register));
  for (MCPhysReg Register : I.Desc->implicit_uses())
    Add(E.Inputs, MC->Registers->getName(Register));
  return E;
}

void Architecture::zeroExtendOutputs(Effect &E) {
  for (const Access &Output : E.Outputs)
    if (Output.Slot != Flags)
      E.Zeroed.push_back({Output.Slot, ~Output.Mask});
}

std::optional<unsigned> Architecture::numberAfter(StringRef Prefix,
                                                  StringRef Name) {
  unsigned Number = 0;
  if (!Name.consume_front(Prefix) || Name.getAsInteger(10, Number))
    return std::nullopt;
  return Number;
}

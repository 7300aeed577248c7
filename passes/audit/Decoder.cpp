// SPDX-License-Identifier: MIT

#include "Decoder.h"

#include "regvault/isa.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace regvault::audit;

namespace {

constexpr unsigned WordSize = 4;
constexpr unsigned LastByte = 7;

constexpr RegisterSet only(unsigned Number) { return RegisterSet(1) << Number; }

// The cipher instructions are decoded from hw/spec, not by the backends, so
// that a wrong encoding there cannot vouch for itself.
std::optional<Insn> decodeRISCVCipher(uint32_t Word) {
  if ((Word & REGVAULT_RISCV_MASK) != REGVAULT_RISCV_MATCH)
    return std::nullopt;
  const RegisterSet NotZero = ~only(0);
  Insn I;
  I.What = REGVAULT_RISCV_FIELD(Word, DECRYPT) ? Insn::Decrypt : Insn::Encrypt;
  I.Reads = only(REGVAULT_RISCV_FIELD(Word, DATA)) & NotZero;
  I.Writes = only(REGVAULT_RISCV_FIELD(Word, RD)) & NotZero;
  I.Tweak = only(REGVAULT_RISCV_FIELD(Word, TWEAK)) & NotZero;
  I.Key = REGVAULT_RISCV_FIELD(Word, KEY);
  I.WholeWord = REGVAULT_RISCV_FIELD(Word, START) == 0 &&
                REGVAULT_RISCV_FIELD(Word, END) == LastByte;
  return I;
}

std::optional<Insn> decodeAArch64Cipher(uint32_t Word) {
  if ((Word & REGVAULT_AARCH64_MASK) != REGVAULT_AARCH64_MATCH)
    return std::nullopt;
  Insn I;
  I.What =
      REGVAULT_AARCH64_FIELD(Word, DECRYPT) ? Insn::Decrypt : Insn::Encrypt;
  I.Reads = I.Writes = only(REGVAULT_AARCH64_FIELD(Word, DATA)) & ~only(31);
  I.Tweak = only(REGVAULT_AARCH64_FIELD(Word, TWEAK));
  I.Key = REGVAULT_AARCH64_FIELD(Word, KEY);
  I.WholeWord = REGVAULT_AARCH64_FIELD(Word, LENGTH_MINUS_ONE) == LastByte;
  return I;
}

struct Architecture {
  StringRef TripleName;
  StringRef RegisterClass;
  StringRef ZeroRegister;
  SpecialRegisters Special;
  unsigned Alignment;
  std::optional<Insn> (*DecodeCipher)(uint32_t);
};

const Architecture RISCV{"riscv64",          "GPR", "X0",
                         {only(1), only(2)}, 2,     decodeRISCVCipher};
const Architecture AArch64{
    "aarch64", "GPR64all", "XZR", {only(30), only(31)}, 4, decodeAArch64Cipher};

Expected<std::string> riscvFeatures(const object::ELFObjectFileBase &Object) {
  Expected<SubtargetFeatures> Features = Object.getFeatures();
  if (!Features)
    return Features.takeError();
  // Assembly may not say what it uses, so assume the base of Linux. Zcmp and
  // Zcmt reuse the encodings that C and D have together.
  if (!StringRef(Features->getString()).contains("+zcm"))
    for (StringRef Name : {"m", "a", "f", "d", "c"})
      Features->AddFeature(Name);
  return Features->getString();
}

class LLVMDecoder : public Decoder {
public:
  LLVMDecoder(const Architecture &Arch, const Target &T, StringRef Features);

  SpecialRegisters specialRegisters() const override { return Arch.Special; }
  std::vector<Insn> decode(ArrayRef<uint8_t> Code,
                           uint64_t Address) const override;

private:
  void numberRegisters();
  Insn::Kind classify(const MCInst &Inst) const;
  Insn describe(const MCInst &Inst, uint64_t Address, uint64_t Size) const;
  void appendStackOperation(StringRef Name, uint64_t Address,
                            std::vector<Insn> &Out) const;

  const Architecture &Arch;
  Triple TargetTriple;
  MCTargetOptions Options;
  std::unique_ptr<const MCRegisterInfo> Registers;
  std::unique_ptr<const MCAsmInfo> AsmInfo;
  std::unique_ptr<const MCSubtargetInfo> Subtarget;
  std::unique_ptr<const MCInstrInfo> Instructions;
  std::unique_ptr<const MCInstrAnalysis> Analysis;
  MCContext Context;
  std::unique_ptr<const MCDisassembler> Disassembler;
  std::vector<RegisterSet> SetOfRegister;
};

} // namespace

LLVMDecoder::LLVMDecoder(const Architecture &Arch, const Target &T,
                         StringRef Features)
    : Arch(Arch), TargetTriple(Arch.TripleName),
      Registers(T.createMCRegInfo(TargetTriple)),
      AsmInfo(T.createMCAsmInfo(*Registers, TargetTriple, Options)),
      Subtarget(T.createMCSubtargetInfo(TargetTriple, "", Features)),
      Instructions(T.createMCInstrInfo()),
      Analysis(T.createMCInstrAnalysis(Instructions.get())),
      Context(TargetTriple, AsmInfo.get(), Registers.get(), Subtarget.get()),
      Disassembler(T.createMCDisassembler(*Subtarget, Context)),
      SetOfRegister(Registers->getNumRegs()) {
  numberRegisters();
}

/// Halves and pairs count as the registers that they overlap.
void LLVMDecoder::numberRegisters() {
  for (const MCRegisterClass &Class : Registers->regclasses()) {
    if (Arch.RegisterClass != Registers->getRegClassName(&Class))
      continue;
    for (MCPhysReg Reg : Class) {
      if (Arch.ZeroRegister == Registers->getName(Reg))
        continue;
      for (MCRegAliasIterator Alias(Reg, Registers.get(), /*IncludeSelf=*/true);
           Alias.isValid(); ++Alias)
        SetOfRegister[(*Alias).id()] |= only(Registers->getEncodingValue(Reg));
    }
  }
}

Insn::Kind LLVMDecoder::classify(const MCInst &Inst) const {
  static constexpr StringRef Traps[] = {"EBREAK",  "C_EBREAK", "UNIMP",
                                        "C_UNIMP", "BRK",      "UDF"};
  const MCInstrDesc &Desc = Instructions->get(Inst.getOpcode());
  if (is_contained(Traps, Instructions->getName(Inst.getOpcode())))
    return Insn::Trap;
  if (Analysis->isReturn(Inst))
    return Insn::Return;
  if (Analysis->isUnconditionalBranch(Inst) || Analysis->isIndirectBranch(Inst))
    return Insn::Jump;
  if (Analysis->isCall(Inst))
    return Insn::Call;
  if (Analysis->isBranch(Inst))
    return Insn::Branch;
  if (Desc.mayLoad())
    return Insn::Load;
  return Desc.mayStore() ? Insn::Store : Insn::Compute;
}

Insn LLVMDecoder::describe(const MCInst &Inst, uint64_t Address,
                           uint64_t Size) const {
  const MCInstrDesc &Desc = Instructions->get(Inst.getOpcode());
  Insn I;
  I.Address = Address;
  I.What = classify(Inst);
  for (auto [Index, Operand] : enumerate(Inst))
    if (Operand.isReg())
      (Index < Desc.getNumDefs() ? I.Writes : I.Reads) |=
          SetOfRegister[Operand.getReg().id()];
  for (MCPhysReg Reg : Desc.implicit_defs())
    I.Writes |= SetOfRegister[Reg];
  for (MCPhysReg Reg : Desc.implicit_uses())
    I.Reads |= SetOfRegister[Reg];

  uint64_t Target = 0;
  if (is_contained({Insn::Branch, Insn::Jump, Insn::Call}, I.What) &&
      Analysis->evaluateBranch(Inst, Address, Size, Target))
    I.Target = Target;
  return I;
}

/// Zcmp's push and pop do not list the return address among their operands.
void LLVMDecoder::appendStackOperation(StringRef Name, uint64_t Address,
                                       std::vector<Insn> &Out) const {
  auto [RA, SP] = Arch.Special;
  auto Append = [&](Insn::Kind What, RegisterSet Reads, RegisterSet Writes) {
    Insn &I = Out.emplace_back();
    I.Address = Address;
    I.What = What;
    I.Reads = Reads;
    I.Writes = Writes;
  };
  if (Name.contains("PUSH"))
    Append(Insn::Store, RA | SP, SP);
  else
    Append(Insn::Load, SP, RA | SP);
  if (Name.contains("RET"))
    Append(Insn::Return, RA, 0);
}

std::vector<Insn> LLVMDecoder::decode(ArrayRef<uint8_t> Code,
                                      uint64_t Address) const {
  std::vector<Insn> Out;
  while (Code.size() >= Arch.Alignment) {
    uint64_t Size = WordSize;
    std::optional<Insn> Cipher;
    if (Code.size() >= WordSize)
      Cipher = Arch.DecodeCipher(support::endian::read32le(Code.data()));

    MCInst Inst;
    if (Cipher) {
      Cipher->Address = Address;
      Out.push_back(*Cipher);
    } else if (Disassembler->getInstruction(Inst, Size, Code, Address,
                                            nulls()) != MCDisassembler::Fail) {
      StringRef Name = Instructions->getName(Inst.getOpcode());
      if (Name.contains("CM_PUSH") || Name.contains("CM_POP"))
        appendStackOperation(Name, Address, Out);
      else
        Out.push_back(describe(Inst, Address, Size));
    }
    Size = std::clamp<uint64_t>(Size, Arch.Alignment, Code.size());
    Code = Code.drop_front(Size);
    Address += Size;
  }
  return Out;
}

Expected<std::unique_ptr<Decoder>>
Decoder::create(const object::ELFObjectFileBase &Object) {
  bool IsRISCV = Object.getArch() == Triple::riscv64;
  if (!IsRISCV && Object.getArch() != Triple::aarch64)
    return createStringError("built for neither riscv64 nor aarch64");
  const Architecture &Arch = IsRISCV ? RISCV : AArch64;

  Expected<std::string> Features =
      IsRISCV ? riscvFeatures(Object) : Expected<std::string>("+all");
  if (!Features)
    return Features.takeError();
  std::string Problem;
  const Target *T =
      TargetRegistry::lookupTarget(Triple(Arch.TripleName), Problem);
  if (!T)
    return createStringError(Problem);
  return std::make_unique<LLVMDecoder>(Arch, *T, *Features);
}

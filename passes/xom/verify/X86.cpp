// SPDX-License-Identifier: MIT

#include "Architecture.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace xom::verify;

namespace {

constexpr unsigned RSP = 4, LegacyVectors = 16;
constexpr unsigned MemoryOperands = 5; // base, scale, index, offset, segment

// LLVM has one flags register, but many instructions write only part of it.
constexpr Bytes Carry = 1, Overflow = 2, OtherFlags = 4;
constexpr Bytes AllFlags = Carry | Overflow | OtherFlags;

/// The names of 8, 4, 2 and 1 bytes of a register, then of its second byte.
constexpr StringRef LegacyNames[8][5] = {
    {"RAX", "EAX", "AX", "AL", "AH"}, {"RCX", "ECX", "CX", "CL", "CH"},
    {"RDX", "EDX", "DX", "DL", "DH"}, {"RBX", "EBX", "BX", "BL", "BH"},
    {"RSP", "ESP", "SP", "SPL"},      {"RBP", "EBP", "BP", "BPL"},
    {"RSI", "ESI", "SI", "SIL"},      {"RDI", "EDI", "DI", "DIL"}};
constexpr StringRef NumberedSuffixes[] = {"", "D", "W", "B"};
constexpr Bytes PartMasks[] = {0xff, 0xf, 0x3, 0x1, 0x2};

class X86 : public Architecture {
public:
  explicit X86(const xom_template &Stub)
      : Architecture("x86_64", "+64bit", Stub) {}

  StringRef name() const override { return "x86_64"; }
  Conventions conventions() const override {
    return {RSP, /*Kept=*/0, /*ClearsRegisters=*/false, {64}};
  }
  std::string slotName(unsigned Slot) const override;
  Effect describe(const Decoded &I, const VectorShape &) const override;
  unsigned siteLength(const xom_site &Site,
                      ArrayRef<Decoded> From) const override;

private:
  std::optional<Accesses> locate(StringRef Register) const override;
  void separateAddresses(const Decoded &I, Effect &E) const;
  void followStackPointer(const Decoded &I, Effect &E) const;
};

} // namespace

std::optional<Accesses> X86::locate(StringRef Register) const {
  for (auto [Number, Names] : enumerate(LegacyNames))
    for (auto [Name, Mask] : zip(Names, PartMasks))
      if (Register == Name)
        return Accesses{{unsigned(Number), Mask}};
  for (auto [Suffix, Mask] : zip(NumberedSuffixes, PartMasks))
    if (Register.ends_with(Suffix))
      if (auto Number = numberAfter("R", Register.drop_back(Suffix.size())))
        return Accesses{{*Number, Mask}};
  for (auto [Prefix, Size] :
       {std::pair{"XMM", 16}, std::pair{"YMM", 32}, std::pair{"ZMM", 64}})
    if (auto Number = numberAfter(Prefix, Register))
      return Accesses{{FirstVector + *Number, lowBytes(Size)}};
  if (auto Number = numberAfter("K", Register))
    return Accesses{{FirstOther + *Number, lowBytes(8)}};
  if (Register == "EFLAGS")
    return Accesses{{Flags, AllFlags}};
  if (is_contained<StringRef>({"RIP", "EIP", "RIZ", "MXCSR", "SSP"}, Register))
    return Accesses();
  return std::nullopt;
}

std::string X86::slotName(unsigned Slot) const {
  if (Slot == Flags)
    return "the flags";
  if (Slot >= FirstOther)
    return ("k" + Twine(Slot - FirstOther)).str();
  if (Slot >= FirstVector)
    return ("vector register " + Twine(Slot - FirstVector)).str();
  return Slot < 8 ? LegacyNames[Slot][0].lower() : ("r" + Twine(Slot)).str();
}

static Bytes flagsRead(const Decoded &I) {
  if (I.startsWithAny({"JCC_", "SETCC", "CMOV"})) {
    // By pairs of condition codes: O, B, E, BE, S, P, L, LE.
    static constexpr Bytes OfCondition[] = {Overflow,
                                            Carry,
                                            OtherFlags,
                                            Carry | OtherFlags,
                                            OtherFlags,
                                            OtherFlags,
                                            Overflow | OtherFlags,
                                            Overflow | OtherFlags};
    return OfCondition[I.immediate(I.Operands.size() - 1) / 2 % 8];
  }
  if (I.startsWithAny({"ADC", "SBB", "RCL", "RCR"}))
    return Carry;
  return I.startsWithAny({"ADOX"}) ? Overflow : AllFlags;
}

/// The flags that are certain to be replaced, and those that may be.
static std::pair<Bytes, Bytes> flagsWritten(const Decoded &I) {
  if (I.startsWithAny({"INC", "DEC"}))
    return {Overflow | OtherFlags, 0};
  if (I.startsWithAny({"ADCX", "CLC", "STC", "CMC"}))
    return {Carry, 0};
  if (I.startsWithAny({"ADOX"}))
    return {Overflow, 0};
  bool Rotates = I.startsWithAny({"ROL", "ROR", "RCL", "RCR"});
  if (Rotates || I.startsWithAny({"SHL", "SHR", "SAR"})) {
    // A count of zero changes no flag.
    const MCOperand &Last = I.Operands.getOperand(I.Operands.size() - 1);
    bool MayBeZero = I.Name.contains("CL") ||
                     (Last.isImm() && Last.getImm() % 32 == 0 &&
                      !(I.Name.contains("64") && Last.getImm() % 64));
    Bytes Defined = Rotates ? Carry : Carry | OtherFlags;
    return {MayBeZero ? 0 : Defined, Defined | Overflow};
  }
  if (I.startsWithAny({"MUL", "IMUL"}))
    return {Carry | Overflow, OtherFlags};
  if (I.startsWithAny({"BT"}))
    return {Carry, AllFlags};
  if (I.startsWithAny({"DIV", "IDIV", "SAHF"}))
    return {0, AllFlags};
  return {AllFlags, 0};
}

static void splitFlags(const Decoded &I, Effect &E) {
  for (Access &Input : E.Inputs)
    if (Input.Slot == Flags)
      Input.Mask = flagsRead(I);
  for (Access &Output : E.Outputs)
    if (Output.Slot == Flags) {
      auto [Certain, Possible] = flagsWritten(I);
      Output.Mask = Certain;
      E.Merged.push_back({Flags, Possible});
    }
}

static void zeroUpperBytes(const Decoded &I, Effect &E) {
  for (const Access &Output : E.Outputs) {
    bool Extends = Output.Slot < FirstVector ? Output.Mask == lowBytes(4)
                                             : I.Name.starts_with("V");
    if (Extends && Output.Slot != Flags)
      E.Zeroed.push_back({Output.Slot, ~Output.Mask});
  }
}

/// Such as xor of a register with itself.
static bool ignoresItsSources(const Decoded &I) {
  if (I.Name.starts_with("VPTERNLOG") && I.Name.ends_with("rri"))
    return is_contained({0, 0xff}, I.immediate(4) & 0xff);
  return I.hasEqualSources() &&
         I.startsWithAny({"XOR", "SUB", "SBB", "PXOR", "VPXOR", "VXOR", "KXOR",
                          "KXNOR", "PCMPEQ", "VPCMPEQ"});
}

void X86::separateAddresses(const Decoded &I, Effect &E) const {
  ArrayRef<MCOperandInfo> Infos = I.Desc->operands();
  const auto *Memory = find_if(Infos, [](const MCOperandInfo &Info) {
    return Info.OperandType == MCOI::OPERAND_MEMORY;
  });
  if (Memory == Infos.end())
    return;
  unsigned Base = Memory - Infos.begin();
  if (Base + MemoryOperands > I.Operands.size()) {
    E.Unknown = true; // string instructions, and 64-bit absolute addresses
    return;
  }
  for (unsigned Index : {Base, Base + 2})
    for (const Access &Part : operand(I, Index)) {
      E.Addresses.push_back(Part);
      E.Inputs.erase(find_if(E.Inputs, [&](const Access &Input) {
        return Input.Slot == Part.Slot && Input.Mask == Part.Mask;
      }));
    }
  E.UsesOwnAddress |= E.Addresses.empty();

  // A mask decides which bytes are touched.
  bool VectorMask = I.Name.contains("MASKMOV") || I.Name.contains("GATHER");
  for (const Access &Input : E.Inputs)
    if (Input.Slot >= FirstOther && Input.Slot != Flags &&
        !I.Name.starts_with("KMOV"))
      E.Addresses.push_back(Input);
  if (VectorMask && !E.Stores)
    E.Addresses.append(E.Inputs);
}

void X86::followStackPointer(const Decoded &I, Effect &E) const {
  auto Number = [&](unsigned Index) { return operand(I, Index)[0].Slot; };
  if (I.isAny({"PUSH64r", "POP64r"})) {
    // The new stack pointer does not depend on the value.
    erase_if(E.Outputs, [](const Access &A) { return A.Slot == RSP; });
    E.Addresses.push_back({RSP, lowBytes(8)});
    E.Computes = {RSP, RSP, E.Stores ? -8 : 8};
    E.Unknown |= Number(0) == RSP;
  } else if (I.isAny({"ADD64ri8", "ADD64ri32"})) {
    E.Computes = {Number(0), Number(1), I.immediate(2)};
  } else if (I.isAny({"SUB64ri8", "SUB64ri32"})) {
    E.Computes = {Number(0), Number(1), -I.immediate(2)};
  } else if (I.isAny({"MOV64rr", "MOV64rr_REV"})) {
    E.Computes = {Number(0), Number(1), 0};
  } else if (I.Name == "LEA64r" && !operand(I, 1).empty() &&
             operand(I, 3).empty()) {
    E.Computes = {Number(0), Number(1), I.immediate(4)};
  }
}

Effect X86::describe(const Decoded &I, const VectorShape &) const {
  Effect E;
  if (I.startsWithAny({"NOOP", "ENDBR64"}))
    return E;
  if (I.isAny({"RET64", "TRAP", "INT3"})) {
    E.Control = I.Name == "RET64" ? Effect::Return : Effect::Trap;
    return E;
  }
  if (I.isAny({"VZEROUPPER", "VZEROALL"})) {
    for (unsigned Number = 0; Number != LegacyVectors; ++Number)
      E.Zeroed.push_back({FirstVector + Number,
                          I.Name == "VZEROALL" ? AllBytes : ~lowBytes(16)});
    return E;
  }

  E = fromTables(I);
  if (I.startsWithAny(
          {"DIV", "IDIV", "PDEP", "PEXT3", "PEXT6", "BSF", "BSR"})) {
    E.VariableTime = true;
    E.Unknown = false;
  }
  E.UsesOwnAddress = any_of(I.Operands, [&](const MCOperand &Operand) {
    return is_contained<StringRef>({"RIP", "EIP"}, registerName(Operand));
  });
  // The bit's number is part of the address.
  if (I.startsWithAny({"BT"}) && E.Loads)
    E.Addresses = E.Inputs;
  if (E.Loads || E.Stores)
    separateAddresses(I, E);
  followStackPointer(I, E);
  E.Unknown |= (E.Loads || E.Stores) && E.Addresses.empty();
  if (ignoresItsSources(I))
    erase_if(E.Inputs, [](const Access &A) { return A.Slot != Flags; });
  // A bool in a low byte is often moved and combined with the stale bytes
  // above.
  E.Bytewise =
      I.startsWithAny({"MOV32rr", "MOV64rr", "AND32r", "AND64r", "OR32r",
                       "OR64r", "XOR32r", "XOR64r", "NOT32r", "NOT64r"});
  splitFlags(I, E);
  zeroUpperBytes(I, E);
  return E;
}

unsigned X86::siteLength(const xom_site &Site, ArrayRef<Decoded> From) const {
  const Decoded &I = From.front();
  unsigned ImmediateSize = I.Offset + I.Size - Site.offset;
  if (Site.form == XOM_SITE_X86_64_IMM64)
    return I.Name == "MOV64ri" && ImmediateSize == 8;
  return Site.form == XOM_SITE_X86_64_IMM32 && I.Name == "MOV32ri" &&
         ImmediateSize == 4;
}

std::unique_ptr<Architecture> xom::verify::createX86(const xom_template &Stub) {
  return std::make_unique<X86>(Stub);
}

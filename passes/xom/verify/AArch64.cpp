// SPDX-License-Identifier: MIT

#include "Architecture.h"

#include "xom/call.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace xom::verify;

namespace {

constexpr unsigned FP = 29, LR = 30, SP = 31;

class AArch64 : public Architecture {
public:
  explicit AArch64(const xom_template &Stub)
      : Architecture("aarch64", "+v8a,+neon", Stub) {}

  StringRef name() const override { return "aarch64"; }
  Conventions conventions() const override {
    return {SP, XOM_AARCH64_KEPT, /*ClearsRegisters=*/true, {16}};
  }
  std::string slotName(unsigned Slot) const override {
    if (Slot == Flags)
      return "the flags";
    return (Twine(Slot < FirstVector ? "x" : "v") + Twine(Slot % 32)).str();
  }
  Effect describe(const Decoded &I, const VectorShape &) const override;
  unsigned siteLength(const xom_site &Site,
                      ArrayRef<Decoded> From) const override;

private:
  std::optional<Accesses> locate(StringRef Register) const override;
  static std::optional<Access> locateOne(StringRef Register);
};

} // namespace

std::optional<Access> AArch64::locateOne(StringRef Register) {
  static const std::pair<StringRef, Access> Named[] = {{"FP", {FP, 0xff}},
                                                       {"LR", {LR, 0xff}},
                                                       {"SP", {SP, 0xff}},
                                                       {"WSP", {SP, 0xf}},
                                                       {"NZCV", {Flags, 1}}};
  static const std::pair<StringRef, Access> Numbered[] = {
      {"X", {FirstGeneral, 0xff}},  {"W", {FirstGeneral, 0xf}},
      {"Q", {FirstVector, 0xffff}}, {"D", {FirstVector, 0xff}},
      {"S", {FirstVector, 0xf}},    {"H", {FirstVector, 0x3}},
      {"B", {FirstVector, 0x1}}};
  for (const auto &[Name, Place] : Named)
    if (Register == Name)
      return Place;
  for (const auto &[Prefix, First] : Numbered)
    if (auto Number = numberAfter(Prefix, Register))
      return Access{First.Slot + *Number, First.Mask};
  return std::nullopt;
}

/// A list of registers has a name such as Q0_Q1.
std::optional<Accesses> AArch64::locate(StringRef Register) const {
  Accesses Places;
  for (StringRef Part : split(Register, '_')) {
    if (std::optional<Access> Place = locateOne(Part))
      Places.push_back(*Place);
    else if (!is_contained<StringRef>({"XZR", "WZR", "FPCR", "FPSR"}, Part))
      return std::nullopt;
  }
  return Places;
}

/// The first operands of a store are data; any others make the address.
static unsigned storedGeneralRegisters(const Decoded &I) {
  if (I.startsWithAny({"STPW", "STPX", "STNPW", "STNPX"}))
    return 2;
  return I.startsWithAny(
      {"STRW", "STRX", "STRBB", "STRHH", "STURW", "STURX", "STURBB", "STURHH"});
}

Effect AArch64::describe(const Decoded &I, const VectorShape &) const {
  Effect E;
  // Hint 0 is nop and 34 is bti c; others sign pointers.
  if (I.Name == "NOP" ||
      (I.Name == "HINT" && is_contained({0, 34}, I.immediate(0))))
    return E;
  if (I.isAny({"BRK", "UDF"})) {
    E.Control = Effect::Trap;
    return E;
  }

  E = fromTables(I);
  if (I.Name == "RET" && operand(I, 0).size() == 1 &&
      operand(I, 0)[0].Slot == LR)
    E.Control = Effect::Return;
  if (I.Name.starts_with("PRF")) {
    E.Loads = true;
    E.Unknown = false;
  }
  E.VariableTime |= I.startsWithAny({"UDIV", "SDIV"});
  E.UsesOwnAddress = I.isAny({"ADR", "ADRP"});

  if (E.Loads || E.Stores) {
    E.Inputs.clear();
    unsigned FirstSource = I.Desc->getNumDefs();
    unsigned FirstAddress = FirstSource + storedGeneralRegisters(I);
    for (unsigned Index = FirstSource; Index != I.Operands.size(); ++Index)
      for (const Access &Part : operand(I, Index))
        (Index >= FirstAddress && Part.Slot < FirstVector ? E.Addresses
                                                          : E.Inputs)
            .push_back(Part);
    E.UsesOwnAddress = E.Addresses.empty();
    // A base that is written back does not depend on the lanes beside it.
    if (FirstSource && I.Name.ends_with("_POST"))
      E.Outputs.erase(E.Outputs.begin());
  }
  if (I.hasEqualSources() && I.startsWithAny({"EORv"}))
    E.Inputs.clear();
  if (I.startsWithAny({"SQ", "UQ", "SUQADD", "USQADD"}))
    E.Merged.push_back({Flags, Saturated});
  zeroExtendOutputs(E);
  return E;
}

unsigned AArch64::siteLength(const xom_site &Site,
                             ArrayRef<Decoded> From) const {
  bool Wide = Site.form == XOM_SITE_AARCH64_MOV64;
  unsigned Length = Wide ? 4 : 2;
  if ((!Wide && Site.form != XOM_SITE_AARCH64_MOV32) || From.size() < Length ||
      From[0].Offset != Site.offset)
    return 0;
  for (auto [Index, I] : enumerate(From.take_front(Length)))
    if (!I.Name.starts_with(Index ? "MOVK" : "MOVZ") ||
        I.Operands.getOperand(0).getReg() !=
            From[0].Operands.getOperand(0).getReg() ||
        I.immediate(I.Operands.size() - 1) != int64_t(Index * 16))
      return 0;
  return Length;
}

std::unique_ptr<Architecture>
xom::verify::createAArch64(const xom_template &Stub) {
  return std::make_unique<AArch64>(Stub);
}

// SPDX-License-Identifier: MIT

#include "RISCVVector.h"

#include "xom/call.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace xom::verify;

namespace {

constexpr unsigned RA = 1, SP = 2;
/// s0 to s11, and fs0 to fs11, which have the same numbers.
constexpr uint32_t CalleeSaved = 0x3 << 8 | 0x3ff << 18;

class RISCV : public Architecture {
public:
  explicit RISCV(const xom_template &Stub)
      : Architecture("riscv64", "+64bit,+m,+a,+f,+d,+c", Stub) {}

  StringRef name() const override { return "riscv64"; }
  Conventions conventions() const override {
    return {SP,
            XOM_RISCV64_KEPT,
            /*ClearsRegisters=*/true,
            {16, 32, 64},
            CalleeSaved};
  }
  std::string slotName(unsigned Slot) const override {
    if (Slot == Flags)
      return "vxsat";
    return (Twine("xvf"[Slot / 32]) + Twine(Slot % 32)).str();
  }
  Effect describe(const Decoded &I, const VectorShape &Shape) const override;
  unsigned siteLength(const xom_site &Site,
                      ArrayRef<Decoded> From) const override;

private:
  std::optional<Accesses> locate(StringRef Register) const override;
  bool isZero(const Decoded &I, unsigned Index) const {
    return registerName(I.Operands.getOperand(Index)) == "X0";
  }
  bool isReturn(const Decoded &I) const;
  void separateAddresses(const Decoded &I, Effect &E) const;
  void reshape(const Decoded &I, unsigned RegisterSize, Effect &E) const;
};

} // namespace

std::optional<Accesses> RISCV::locate(StringRef Register) const {
  if (is_contained<StringRef>({"X0", "VL", "VTYPE", "FRM", "VXSAT"}, Register))
    return Accesses();
  if (auto Number = numberAfter("X", Register))
    return Accesses{{FirstGeneral + *Number, lowBytes(8)}};
  // A group has a name such as V8M2, and a float one such as F3_D.
  if (auto Number = numberAfter("V", Register.split('M').first))
    return Accesses{{FirstVector + *Number, AllBytes}};
  if (auto Number = numberAfter("F", Register.split('_').first))
    return Accesses{{FirstOther + *Number, lowBytes(8)}};
  return std::nullopt;
}

bool RISCV::isReturn(const Decoded &I) const {
  auto IsRA = [&](unsigned Index) {
    return !isZero(I, Index) && operand(I, Index)[0].Slot == RA;
  };
  if (I.Name == "JALR")
    return isZero(I, 0) && IsRA(1) && I.immediate(2) == 0;
  return I.Name == "C_JR" && IsRA(0);
}

/// Every general register is part of the address, but a scalar store's first.
void RISCV::separateAddresses(const Decoded &I, Effect &E) const {
  Accesses Data;
  bool ScalarStore = E.Stores && !I.Name.starts_with("V");
  for (unsigned Index = I.Desc->getNumDefs(); Index != I.Operands.size();
       ++Index)
    for (const Access &Part : operand(I, Index))
      (Part.Slot >= FirstVector || (ScalarStore && Index == 0) ? Data
                                                               : E.Addresses)
          .push_back(Part);
  E.Inputs = std::move(Data);
  E.UsesOwnAddress = E.Addresses.empty();
}

void RISCV::reshape(const Decoded &I, unsigned RegisterSize, Effect &E) const {
  Effect::NewShape New;
  New.Shape = shapeOfType(I.immediate(2), RegisterSize);
  if (I.Name == "VSETIVLI")
    New.Shape.Length = I.immediate(1);
  else if (!isZero(I, 1))
    New.LengthFrom = operand(I, 1)[0].Slot;
  else
    New.KeepsLength = isZero(I, 0);
  E.Reshapes = New;
  E.Unknown = false;
  E.VariableTime = true; // the length sets the time of what follows
}

Effect RISCV::describe(const Decoded &I, const VectorShape &Shape) const {
  Effect E;
  if (I.isAny({"EBREAK", "C_EBREAK", "UNIMP", "C_UNIMP"})) {
    E.Control = Effect::Trap;
    return E;
  }
  if (isReturn(I)) {
    E.Control = Effect::Return;
    return E;
  }

  E = fromTables(I);
  E.VariableTime |= I.startsWithAny({"DIV", "REM", "VDIV", "VREM"});
  E.UsesOwnAddress = I.Name == "AUIPC";
  if (E.Loads || E.Stores)
    separateAddresses(I, E);

  if (I.isAny({"VSETVLI", "VSETIVLI"})) {
    reshape(I, Shape.RegisterSize, E);
  } else if (I.Name.starts_with("V")) {
    // A mask is always v0, and the last operand.
    unsigned Last = I.Operands.size() - 1;
    bool Masked =
        registerName(I.Operands.getOperand(Last)) == "V0" &&
        (I.Desc->operands()[Last].OperandType != MCOI::OPERAND_REGISTER ||
         I.Name.ends_with("M")) &&
        !I.Name.ends_with("_MM");
    spreadVectorOperands(I, Shape, Masked, E);
    if (I.startsWithAny({"VSADD", "VSSUB", "VSMUL", "VNCLIP"}))
      E.Merged.push_back({Flags, Saturated});
  } else if (!E.Outputs.empty() &&
             (I.Name == "C_LI" || (I.Name == "ADDI" && isZero(I, 1)))) {
    E.Computes = {E.Outputs[0].Slot, std::nullopt,
                  I.immediate(I.Operands.size() - 1)};
  }
  return E;
}

unsigned RISCV::siteLength(const xom_site &Site, ArrayRef<Decoded> From) const {
  if (Site.form != XOM_SITE_RISCV64_LI32 || From.size() < 2 ||
      From[0].Offset != Site.offset || From[0].Name != "LUI" ||
      From[1].Name != "ADDIW")
    return 0;
  MCRegister Result = From[0].Operands.getOperand(0).getReg();
  return From[1].Operands.getOperand(0).getReg() == Result &&
                 From[1].Operands.getOperand(1).getReg() == Result
             ? 2
             : 0;
}

std::unique_ptr<Architecture>
xom::verify::createRISCV(const xom_template &Stub) {
  return std::make_unique<RISCV>(Stub);
}

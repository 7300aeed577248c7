// SPDX-License-Identifier: MIT

#include "RISCVVector.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;
using namespace xom::verify;

constexpr unsigned LargestGroup = 8;
constexpr unsigned ElementGroupSize = 16; // of the AES instructions

static bool isVector(const Access &A) {
  return A.Slot >= FirstVector && A.Slot < FirstOther;
}

/// Bytes [Begin, End) of the group that starts at `Slot`.
static Accesses range(unsigned Slot, const VectorShape &Shape, uint64_t Begin,
                      uint64_t End) {
  Accesses Parts;
  for (uint64_t At = 0; At < End && Slot < FirstOther;
       At += Shape.RegisterSize, ++Slot)
    Parts.push_back({Slot, lowBytes(Shape.RegisterSize) & lowBytes(End - At) &
                               ~lowBytes(Begin > At ? Begin - At : 0)});
  return Parts;
}

static Accesses wholeGroup(unsigned Slot, const VectorShape &Shape,
                           unsigned ElementSize) {
  if (Shape.Capacity && ElementSize)
    return range(Slot, Shape, 0, Shape.Capacity * ElementSize);
  // A group starts at a multiple of its size.
  unsigned Registers = 1U << countr_zero(Slot % 32 | LargestGroup);
  return range(Slot, Shape, 0, Registers * Shape.RegisterSize);
}

static Accesses elementsInUse(unsigned Slot, const VectorShape &Shape,
                              unsigned ElementSize) {
  if (Shape.Length && ElementSize)
    return range(Slot, Shape, 0, *Shape.Length * ElementSize);
  Accesses Parts = wholeGroup(Slot, Shape, ElementSize);
  for (Access &Part : Parts)
    Part.ElementSize = Shape.Capacity ? ElementSize : 0;
  return Parts;
}

Accesses xom::verify::markedBytes(const xom_point &Point,
                                  const VectorShape &Shape) {
  if (Point.file == XOM_REGISTER_GENERAL)
    return {{FirstGeneral + Point.number, lowBytes(Point.size)}};
  unsigned Slot = FirstVector + Point.number;
  Accesses Parts = Point.size ? range(Slot, Shape, 0, Point.size)
                              : elementsInUse(Slot, Shape, Shape.ElementSize);
  Parts.truncate(std::min<size_t>(Parts.size(), Point.count));
  return Parts;
}

VectorShape xom::verify::shapeOfType(unsigned Type, unsigned RegisterSize) {
  unsigned ElementSize = 1U << (Type >> 3 & 7);
  unsigned Eighths = 1U << (SignExtend32<3>(Type) + 4) >> 1;
  unsigned Capacity = RegisterSize * Eighths / 8 / ElementSize;
  return {RegisterSize, ElementSize, Capacity, Capacity};
}

/// The first number in a name such as VLE32_V or VMV2R_V.
static unsigned numberIn(StringRef Name) {
  unsigned Number = 0;
  StringRef Digits = Name.drop_until(isDigit);
  return Digits.consumeInteger(10, Number) ? 0 : Number;
}

namespace {

/// The bytes that each vector operand of one instruction covers.
class Operands {
public:
  Operands(const Decoded &I, const VectorShape &Shape) : I(I), Shape(Shape) {}

  /// Index counts the vector sources; for a masked form, the last is v0.
  Accesses source(unsigned Slot, unsigned Index) const;
  Accesses result(unsigned Slot) const;
  /// Every byte of result() is replaced, unless the instruction is masked.
  bool replacesResult() const;

private:
  bool isWholeRegisters() const {
    return I.startsWithAny({"VL1R", "VL2R", "VL4R", "VL8R", "VS1R", "VS2R",
                            "VS4R", "VS8R", "VMV1R", "VMV2R", "VMV4R",
                            "VMV8R"});
  }
  bool makesMask() const {
    return I.Name.ends_with("_MM") ||
           I.startsWithAny({"VMS", "VMADC", "VMF", "VLM_"});
  }
  bool isReduction() const { return I.Name.contains("RED"); }
  unsigned dataSize() const {
    bool Sized = I.startsWithAny(
        {"VLE", "VLSE", "VSE8", "VSE16", "VSE32", "VSE64", "VSSE"});
    return Sized ? numberIn(I.Name) / 8 : Shape.ElementSize;
  }
  Accesses wholeRegisters(unsigned Slot) const {
    return range(Slot, Shape, 0, numberIn(I.Name) * Shape.RegisterSize);
  }
  Accesses firstElement(unsigned Slot) const {
    return range(Slot, Shape, 0, Shape.ElementSize ? Shape.ElementSize : 8);
  }

  const Decoded &I;
  const VectorShape &Shape;
};

} // namespace

static Accesses maskBits(unsigned Slot, const VectorShape &Shape) {
  return range(Slot, Shape, 0,
               Shape.Length ? divideCeil(*Shape.Length, 8)
                            : Shape.RegisterSize);
}

Accesses Operands::source(unsigned Slot, unsigned Index) const {
  unsigned Size = dataSize();
  if (isWholeRegisters())
    return wholeRegisters(Slot);
  if (I.isAny({"VMV_X_S", "VFMV_F_S"}))
    return firstElement(Slot);
  if (I.Name.ends_with("_MM") || I.Name.ends_with("_M") || I.Name == "VSM_V")
    return maskBits(Slot, Shape);
  if (I.Name.starts_with("VAES") && I.Name.ends_with("_VS") && Index == 1)
    return range(Slot, Shape, 0, ElementGroupSize);
  if (I.Name == "VSLIDEDOWN_VI" && Shape.Length && Shape.Capacity) {
    uint64_t First = I.immediate(2);
    return range(Slot, Shape, First * Size,
                 std::min<uint64_t>(First + *Shape.Length, Shape.Capacity) *
                     Size);
  }
  if (I.Name == "VSLIDEUP_VI" && Shape.Length && Size) {
    uint64_t Skipped = std::min<uint64_t>(I.immediate(2), *Shape.Length);
    return range(Slot, Shape, 0, (*Shape.Length - Skipped) * Size);
  }
  if (I.Name == "VRGATHER_VI" && Size)
    return range(Slot, Shape, I.immediate(2) * Size,
                 (I.immediate(2) + 1) * Size);
  if (I.startsWithAny({"VSLIDEDOWN", "VRGATHER"}) && Index == 0)
    return wholeGroup(Slot, Shape, Size);
  if (I.startsWithAny({"VZEXT", "VSEXT"}))
    return elementsInUse(Slot, Shape, Size / numberIn(I.Name));
  // Indices have a size of their own, and a store's data comes before them.
  if (I.Name.contains("EI") && Index == !I.Desc->mayLoad())
    return elementsInUse(Slot, Shape, numberIn(I.Name) / 8);
  bool Wide = I.Name.contains("_W") || I.Name.contains("WMACC") ||
              I.startsWithAny({"VFNCVT", "VFW"});
  return elementsInUse(Slot, Shape, Wide && Index == 0 ? 2 * Size : Size);
}

Accesses Operands::result(unsigned Slot) const {
  if (isWholeRegisters())
    return wholeRegisters(Slot);
  if (I.isAny({"VMV_S_X", "VFMV_S_F"}))
    return firstElement(Slot);
  if (isReduction())
    return range(Slot, Shape, 0, 8);
  if (makesMask())
    return range(Slot, Shape, 0, Shape.RegisterSize);
  if (I.Name == "VSLIDEUP_VI" && Shape.Length && Shape.ElementSize)
    return range(Slot, Shape, I.immediate(2) * Shape.ElementSize,
                 *Shape.Length * Shape.ElementSize);
  bool Widens = I.startsWithAny({"VW", "VFW"});
  return elementsInUse(Slot, Shape, Widens ? 2 * dataSize() : dataSize());
}

bool Operands::replacesResult() const {
  if (isWholeRegisters())
    return true;
  if (!Shape.Capacity || isReduction() || makesMask() ||
      I.startsWithAny({"VSLIDEUP_VX", "VCOMPRESS"}))
    return false;
  // With a length of zero, these do nothing.
  if (I.isAny({"VMV_S_X", "VFMV_S_F", "VSLIDEUP_VI"}))
    return Shape.Length.value_or(0) != 0;
  return true;
}

void xom::verify::spreadVectorOperands(const Decoded &I,
                                       const VectorShape &Shape, bool Masked,
                                       Effect &E) {
  // Segments span several groups, and fault-only-first loads change vl.
  E.Unknown |= I.Name.contains("SEG") || I.Name.contains("FF_V");
  Operands Vectors(I, Shape);

  Accesses Inputs;
  unsigned Count = count_if(E.Inputs, isVector), Index = 0;
  for (const Access &Input : E.Inputs) {
    if (!isVector(Input)) {
      Inputs.push_back(Input);
      continue;
    }
    bool IsMask = Masked && Index == Count - 1;
    Accesses Parts = IsMask ? maskBits(Input.Slot, Shape)
                            : Vectors.source(Input.Slot, Index);
    bool PicksMemory = E.Loads || (E.Stores && Index != 0);
    (PicksMemory ? E.Addresses : Inputs).append(Parts);
    ++Index;
  }
  E.Inputs = std::move(Inputs);

  if (E.Outputs.empty() || !isVector(E.Outputs[0]))
    return;
  Accesses Result = Vectors.result(E.Outputs[0].Slot);
  E.Outputs.clear();
  // vmerge and vadc read v0, but write every element.
  bool SkipsElements = Masked && !I.Name.ends_with("M");
  (Vectors.replacesResult() && !SkipsElements ? E.Outputs : E.Merged) = Result;
}

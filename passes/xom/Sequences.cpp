// SPDX-License-Identifier: MIT
//
// In these strings `$$` is a dollar sign, and `${0:x}` a view of operand 0.

#include "Sequences.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace xom;

using Lines = SmallVector<std::string>;

static std::string joinLines(const Lines &Code) { return join(Code, "\n\t"); }

Mark Mark::of(StringRef Assembly) {
  if (!Assembly.consume_front("/* xom."))
    return {};
  if (Assembly.starts_with("declassify ") ||
      Assembly.starts_with("classify ")) {
    Mark Point = {Assembly.starts_with("de") ? Declassify : Classify};
    Assembly.split(' ').second.consumeInteger(10, Point.Size);
    return Point;
  }
  if (Assembly.starts_with("pin "))
    return {Pin};
  unsigned Form, KeyOffset;
  if (Assembly.consume_front("site ") && !Assembly.consumeInteger(10, Form) &&
      Assembly.consume_front(" ") && !Assembly.consumeInteger(10, KeyOffset))
    return {Site, Form, KeyOffset};
  return {};
}

std::string Mark::pointText() const {
  return formatv("/* xom.{0} {1} */",
                 Kind == Classify ? "classify" : "declassify", Size);
}

std::string xom::secretSequence(const Machine &Target, unsigned Bits,
                                unsigned KeyOffset) {
  auto Site = [&](xom_site_form Form, const Lines &Code) {
    return formatv("/* xom.site {0} {1} */ ", unsigned(Form), KeyOffset).str() +
           joinLines(Code);
  };
  if (Target.isX86())
    return Bits == 32 ? Site(XOM_SITE_X86_64_IMM32, {"movl $$0, ${0:k}"})
                      : Site(XOM_SITE_X86_64_IMM64, {"movabsq $$0, $0"});
  if (Target.isRISCV())
    return Site(XOM_SITE_RISCV64_LI32,
                {".option push", ".option exact", "lui $0, 0",
                 "addiw $0, $0, 0", ".option pop"});
  if (Bits == 32)
    return Site(XOM_SITE_AARCH64_MOV32,
                {"movz ${0:w}, #0", "movk ${0:w}, #0, lsl #16"});
  return Site(XOM_SITE_AARCH64_MOV64,
              {"movz $0, #0", "movk $0, #0, lsl #16", "movk $0, #0, lsl #32",
               "movk $0, #0, lsl #48"});
}

unsigned xom::siteLength(xom_site_form Form) {
  if (Form == XOM_SITE_X86_64_IMM32)
    return 4;
  return Form == XOM_SITE_AARCH64_MOV64 ? 16 : 8;
}

/// `Op Source, Vector`, in the VEX form if there is one.
static std::string updateVector(const Machine &Target, const std::string &Op,
                                const std::string &Vector) {
  if (Target.has(XOM_X86_64_AVX))
    return "v" + Op + ", " + Vector + ", " + Vector;
  return Op + ", " + Vector;
}

static std::string insertHalf(const Machine &Target, bool High,
                              const std::string &Vector) {
  if (High)
    return updateVector(Target, "pinsrq $$1, $1", Vector);
  return (Target.has(XOM_X86_64_AVX) ? "vmovq $1, " : "movq $1, ") + Vector;
}

std::string xom::insertSequence(const Machine &Target, bool High) {
  return insertHalf(Target, High, "${0:x}");
}

static std::string setInteger(const Machine &Target, uint64_t Value,
                              unsigned Operand) {
  std::string Whole = "$" + utostr(Operand);
  if (Target.isRISCV())
    return "li " + Whole + ", " + itostr(Value);
  if (Target.isX86())
    return isUInt<32>(Value)
               ? "movl $$" + utostr(Value) + ", ${" + utostr(Operand) + ":k}"
               : "movq $$" + itostr(Value) + ", " + Whole;
  Lines Code;
  for (unsigned Shift = 0; Shift < 64; Shift += 16)
    if (uint16_t Piece = Value >> Shift; Piece || (!Value && !Shift))
      Code.push_back(formatv("{0} {1}, #{2}, lsl #{3}",
                             Code.empty() ? "movz" : "movk", Whole, Piece,
                             Shift));
  return joinLines(Code);
}

std::string xom::integerSequence(const Machine &Target, uint64_t Value) {
  return setInteger(Target, Value, 0);
}

static void addX86Lane(Lines &Code, const Machine &Target,
                       ArrayRef<uint64_t> Words, const std::string &Vector) {
  Code.push_back(setInteger(Target, Words[0], 1));
  Code.push_back(insertHalf(Target, false, Vector));
  if (Words.size() == 1 || !Words[1])
    return;
  if (Words[1] == Words[0]) {
    Code.push_back(updateVector(Target, "punpcklqdq " + Vector, Vector));
    return;
  }
  Code.push_back(setInteger(Target, Words[1], 1));
  Code.push_back(insertHalf(Target, true, Vector));
}

static Lines x86Constant(const Machine &Target, ArrayRef<uint64_t> Words) {
  Lines Code;
  std::string Whole = Words.size() == 8 ? "${0:g}" : "${0:t}";
  if (Words.size() > 2 && all_equal(Words) && Target.has(XOM_X86_64_AVX2)) {
    addX86Lane(Code, Target, Words.take_front(), "${0:x}");
    Code.push_back("vpbroadcastq ${0:x}, " + Whole);
    return Code;
  }
  addX86Lane(Code, Target, Words, "${0:x}");
  if (Words.size() == 8 && Words.drop_front(2) == Words.drop_back(2)) {
    Code.push_back("vshufi32x4 $$0, ${0:g}, ${0:g}, ${0:g}");
    return Code;
  }
  StringRef Insert = Target.has(XOM_X86_64_AVX512F) ? "vinserti32x4"
                     : Target.has(XOM_X86_64_AVX2)  ? "vinserti128"
                                                    : "vinsertf128";
  for (unsigned Lane = 1; 2 * Lane < Words.size(); ++Lane) {
    ArrayRef<uint64_t> Pair = Words.slice(2 * Lane, 2);
    if (!Pair[0] && !Pair[1])
      continue;
    std::string Source = Pair == Words.take_front(2) ? "${0:x}" : "${2:x}";
    if (Source != "${0:x}")
      addX86Lane(Code, Target, Pair, Source);
    Code.push_back(
        formatv("{0} $${1}, {2}, {3}, {3}", Insert, Lane, Source, Whole));
  }
  return Code;
}

static Lines aarch64Constant(const Machine &Target, ArrayRef<uint64_t> Words) {
  Lines Code;
  Code.push_back(setInteger(Target, Words[0], 1));
  bool Repeats = Words.size() == 2 && Words[0] == Words[1];
  Code.push_back(Repeats ? "dup $0.2d, $1" : "fmov ${0:d}, $1");
  if (!Repeats && Words.size() == 2 && Words[1]) {
    Code.push_back(setInteger(Target, Words[1], 1));
    Code.push_back("mov $0.d[1], $1");
  }
  return Code;
}

std::string xom::constantSequence(const Machine &Target,
                                  ArrayRef<uint64_t> Words) {
  return joinLines(Target.isX86() ? x86Constant(Target, Words)
                                  : aarch64Constant(Target, Words));
}

static Lines x86Wipe(const Machine &Target, ArrayRef<unsigned> General,
                     ArrayRef<unsigned> Vectors, ArrayRef<unsigned> Masks) {
  static const char *const Names[] = {"eax", "ecx", "edx",  "ebx",
                                      "esp", "ebp", "esi",  "edi",
                                      "r8d", "r9d", "r10d", "r11d"};
  Lines Code;
  // A VEX or EVEX write zeroes the whole register. Low sources encode shorter.
  for (unsigned N : Vectors)
    Code.push_back(formatv(!Target.has(XOM_X86_64_AVX)
                               ? "xorps %xmm{0}, %xmm{0}"
                           : N < 16 ? "vpxor %xmm0, %xmm0, %xmm{0}"
                                    : "vpxord %xmm0, %xmm0, %xmm{0}",
                           N));
  for (unsigned N : Masks)
    Code.push_back(formatv("kxorw %k{0}, %k{0}, %k{0}", N));
  for (unsigned N : General)
    Code.push_back(formatv("xorl %{0}, %{0}", Names[N]));
  if (General.empty())
    Code.push_back("xorl %ecx, %ecx");
  return Code;
}

std::string xom::wipeSequence(const Machine &Target, ArrayRef<unsigned> General,
                              ArrayRef<unsigned> Vectors,
                              ArrayRef<unsigned> Masks) {
  if (Target.isX86())
    return joinLines(x86Wipe(Target, General, Vectors, Masks));
  Lines Code;
  if (Target.isAArch64()) {
    for (unsigned N : Vectors)
      Code.push_back(formatv("movi v{0}.2d, #0", N));
    for (unsigned N : General)
      Code.push_back(formatv("mov x{0}, #0", N));
    Code.push_back("cmp xzr, xzr");
    return joinLines(Code);
  }
  // Eight whole registers at a time, whatever their length.
  if (!Vectors.empty())
    Code.push_back("vsetvli t0, zero, e8, m8, ta, ma");
  for (unsigned Group = 0; Group < 32; Group += 8)
    if (any_of(Vectors, [&](unsigned N) { return N / 8 == Group / 8; }))
      Code.push_back(formatv("vmv.v.i v{0}, 0", Group));
  for (unsigned N : General)
    Code.push_back(formatv("li x{0}, 0", N));
  return joinLines(Code);
}

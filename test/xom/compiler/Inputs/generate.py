# SPDX-License-Identifier: MIT
"""generate.py SEED COUNT: prints random keyed routines that keep a stub's rules, for compare.h.

They have no undefined behaviour, and few enough secrets live at once for any architecture.
"""

import random
import sys

KEY_SIZE = 64
WORDS = ("a", "b", "c")
VECTORS = ("v", "w")
LANES = {"u8x16": 16, "u16x8": 8, "u32x4": 4, "xom_u64x2": 2}
INTEGERS = ("uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "int32_t", "int64_t")
COMPARISONS = ("<", "<=", "==", "!=")


class Routine:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        # Values that the compiler will move out of the loop, each into a register.
        self.hoisted = 0

    def secret(self, bits: int) -> str:
        self.hoisted += 1
        place = "_here" if self.hoisted > 2 or self.random.random() < 0.5 else ""
        return f"xom_secret{bits}{place}({self.random.randint(0, KEY_SIZE - bits // 8)})"

    def constant(self) -> str:
        return f"{self.random.getrandbits(self.random.choice((4, 12, 32, 64))):#x}UL"

    def operand(self) -> str:
        pick = self.random.choice
        return pick(
            (
                lambda: pick(WORDS),
                lambda: pick(WORDS),
                lambda: f"(uint64_t){self.secret(pick((32, 64)))}",
                lambda: pick((self.constant(), f"xom_const64({self.constant()})")),
                lambda: pick(("salt", "in[i]", "xom_classify(in[i + 1])")),
                lambda: f"(uint64_t)({pick(INTEGERS)}){pick(WORDS)}",
                lambda: f"{pick(VECTORS)}[{pick((0, 1))}]",
            )
        )()

    def word(self) -> str:
        pick = self.random.choice
        x, y, z = pick(WORDS), self.operand(), pick(WORDS)
        count = self.random.randint(1, 31)
        return pick(
            (
                f"{x} {pick('+-*^&|')} {y}",
                f"{x} {pick(('<<', '>>'))} ({y} & 63)",
                f"__builtin_rotateleft{pick((32, 64))}({x}, {pick((count, y))})",
                f"__builtin_bswap{pick((16, 32, 64))}({x})",
                f"(unsigned __int128){x} * {y} >> 64",
                f"({pick(INTEGERS)}){x} {pick(COMPARISONS)} (int64_t){y}",
                f"{x} {pick(COMPARISONS)} {y} ? {z} : {pick(WORDS)}",
                f"__builtin_elementwise_{pick(('min', 'max'))}({x}, (uint64_t){y})",
                f"{x} {pick('/%')} {count + 2}",
                f"xom_pin({y})",
            )
        )

    def vector(self) -> str:
        pick = self.random.choice
        kind = pick(list(LANES)[1:])
        x = f"({kind}){pick(VECTORS)}"
        constant = f"{self.constant()}, {self.constant()}"
        others = (
            lambda: pick(VECTORS),
            lambda: self.secret(128),
            lambda: pick((f"xom_const128({constant})", f"(xom_u64x2){{{constant}}}")),
            lambda: f"(xom_u64x2){{{pick(WORDS)}, {pick(WORDS)}}}",
        )
        y = f"({kind}){pick(others)()}"
        order = ", ".join(str(self.random.randrange(2 * LANES[kind])) for _ in range(LANES[kind]))
        return pick(
            (
                f"{x} {pick('+-^&|')} {y}",
                f"{x} {pick(('<<', '>>'))} {self.random.randint(1, 15)}",
                f"__builtin_shufflevector({x}, {y}, {order})",
                f"{x} {pick(COMPARISONS)} {y}",
                f"{pick(WORDS)} & 1 ? v : w",
            )
        )

    def statement(self, may_branch: bool = True) -> str:
        pick = self.random.choice
        roll = self.random.random()
        if roll < 0.5:
            return f"{pick(WORDS)} {pick('+^')}= {self.word()};"
        if roll < 0.75:
            return f"{pick(VECTORS)} {pick('+^')}= (xom_u64x2)({self.vector()});"
        if roll < 0.85 or not may_branch:
            return f"out[4 + i] = xom_declassify({pick(WORDS)});"
        public = pick(("salt >> i", "in[i]", f"xom_declassify({pick(WORDS)} >> 9)"))
        if roll < 0.9:
            return f"if (({public}) % 8 == 0) return xom_declassify({pick(WORDS)});"
        return f"if (({public}) & 1) {self.statement(False)} else {self.statement(False)}"

    def text(self, name: str) -> str:
        body = "\n    ".join(self.statement() for _ in range(self.random.randint(3, 9)))
        return f"""
XOM_STUB({KEY_SIZE})
uint64_t {name}(uint64_t *out, const uint64_t *in, size_t count, uint64_t salt) {{
  uint64_t a = xom_secret64(0), b = xom_secret64(8), c = xom_secret32(16);
  xom_u64x2 v = xom_secret128(20), w = xom_secret128(36);
  for (size_t i = 0; i < count; i++) {{
    {body}
  }}
  publish(out, v);
  publish(out + 2, w);
  return xom_declassify(a + (b ^ c));
}}"""


def main() -> None:
    seed, count = sys.argv[1], int(sys.argv[2])
    names = [f"routine_{seed}_{number}" for number in range(count)]
    print('#pragma clang diagnostic ignored "-Wtautological-compare"\n#include "routine.h"')
    for name in names:
        print(Routine(name).text(name))
    print("\n#define ROUTINES(X)", *(f"X({name})" for name in names))
    print('#ifdef PROGRAM\n#include "compare.h"\n#endif')


main()

// SPDX-License-Identifier: MIT
// A secret is the same instructions whatever its value, and any value comes out right.
//
// DEFINE: %{check} = %{compile} %s --assembly=%t.s && %{link} %s && %{run} && \
// DEFINE:   FileCheck %s --check-prefix=%{arch} < %t.s
// RUN: %{check}
// REDEFINE: %{features} = --features=avx2
// RUN: %{check}
// REDEFINE: %{arch} = aarch64
// REDEFINE: %{features} =
// RUN: %{check}
// REDEFINE: %{arch} = riscv64
// RUN: %{check}
// REDEFINE: %{features} = --features=v
// RUN: %{check}

#include "Inputs/routine.h"

// x86_64-LABEL: narrow:
// x86_64: movl $0, %e
// aarch64-LABEL: narrow:
// aarch64: mov{{z?}} [[REG:w[0-9]+]], #0
// aarch64-NEXT: movk [[REG]], #0, lsl #16
// riscv64-LABEL: narrow:
// riscv64: lui [[REG:[a-z0-9]+]], 0
// riscv64-NEXT: {{addiw|sext.w}} [[REG]], [[REG]]
XOM_STUB(29) uint32_t narrow(void) { return xom_declassify(xom_secret32(1)); }

XOM_STUB(29) void wide(uint64_t *out) {
  out[0] = xom_declassify(xom_secret64(5));
  out[1] = xom_declassify(xom_secret64_here(21));
  out[2] = xom_declassify((uint64_t)xom_secret32_here(25));
  publish(out + 3, xom_secret128(13));
  publish(out + 5, xom_secret128_here(0));
}

#ifdef PROGRAM
int main(void) {
  // Where a compiler would shorten the sequence, and where RISC-V's halves carry.
  static const uint32_t edges[] = {
      0,          1,          0x7ff,      0x800,      0xffff, 0x10000,
      0x7ffff800, 0x7fffffff, 0x80000000, 0xfffff800, -1u};
  for (size_t run = 0; run < 64; run++) {
    for (int i = 0; i < 29; i++)
      key[i] = run < sizeof edges / 4 ? edges[run] >> (i + 3) % 4 * 8 : rand();
    uint64_t got[7], expected[7];
    wide_call(load(&wide_template, key), got);
    wide(expected);
    REQUIRE(!memcmp(got, expected, sizeof got));
    REQUIRE(narrow_call(load(&narrow_template, key)) == narrow());
  }
}
#endif

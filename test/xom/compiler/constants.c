// SPDX-License-Identifier: MIT
// What an ordinary build takes from tables, pools and the C library, a stub has in its own code.
// The control shows that an ordinary build needs them.
//
// DEFINE: %{check} = %{compile} %s && xomgen verify %t.o && %{link} %s && %{run} && \
// DEFINE:   clang --target=%{arch}-linux-gnu -O2 -I%{root}/runtime/abi -D__XOMGEN__ -S %s -o - | FileCheck %s
// RUN: %{check}
// REDEFINE: %{features} = --features=avx2
// RUN: %{check}
// REDEFINE: %{features} = --features=avx512f
// RUN: %{compile} %s && xomgen verify %t.o
// REDEFINE: %{arch} = aarch64
// REDEFINE: %{features} =
// RUN: %{check}
// REDEFINE: %{arch} = riscv64
// RUN: %{check}
// REDEFINE: %{features} = --features=v
// RUN: %{check}
//
// CHECK-DAG: .LCPI
// CHECK-DAG: .LJTI
// CHECK-DAG: memcpy

#include "Inputs/routine.h"

static const uint64_t table[] = {0x243f6a8885a308d3, 0x13198a2e03707344,
                                 0xa4093822299f31d0};

XOM_STUB(16) void constants(uint64_t *out, const uint64_t *in) {
  u8x16 bytes = (u8x16)(xom_secret128(0) + (xom_u64x2){in[0], in[1]});
  bytes = __builtin_shufflevector(bytes, bytes, 3, 14, 1, 5, 9, 2, 6, 15, 8, 7,
                                  0, 13, 4, 12, 11, 10);
  publish(out, (xom_u64x2)((u32x4)bytes + (u32x4){0x01234567, 0x89abcdef,
                                                  0xfedcba98, 0x76543210}));
  uint64_t word = xom_secret64(8);
#pragma unroll
  for (int i = 0; i < 3; i++)
    word = word * table[i] + in[i];
  out[2] = xom_declassify(word ^ xom_const64(0xfffe0000ffff0001));
  publish(out + 3, xom_const128(0x8000000000000000, 5) ^ xom_secret128(0));
}

XOM_STUB(16) __attribute__((cold)) void choice(uint64_t *out, unsigned which) {
  uint64_t word = xom_secret64(0);
  switch (which) {
#define CASE(n, step)                                                          \
  case n:                                                                      \
    out[n] = xom_declassify(word step);                                        \
    break
    CASE(0, +1);
    CASE(1, *3);
    CASE(2, ^5);
    CASE(3, >> 7);
    CASE(4, | 9);
    CASE(5, &11);
    CASE(6, << 13);
    CASE(7, -15);
    CASE(8, *17);
    CASE(9, ^19);
    CASE(10, >> 21);
    CASE(11, | 23);
    CASE(12, &25);
    CASE(13, << 27);
  default:
    break;
  }
}

XOM_STUB(0) void copy(uint64_t *out, const uint64_t *in) {
  __builtin_memcpy(out, in, 300);
  __builtin_memset((char *)out + 300, 7, 300);
}

#ifdef PROGRAM
int main(void) {
  uint64_t in[75], got[75] = {0}, expected[75] = {0};
  for (int i = 0; i < 75; i++)
    in[i] = key[i] = rand();
  constants_call(load(&constants_template, key), got, in);
  constants(expected, in);
  REQUIRE(!memcmp(got, expected, sizeof got));
  for (unsigned which = 0; which < 16; which++) {
    choice_call(load(&choice_template, key), got, which);
    choice(expected, which);
    REQUIRE(!memcmp(got, expected, sizeof got));
  }
  // With no key, it runs where it is.
  copy_call(xom_template_code(&copy_template), got, in);
  copy(expected, in);
  REQUIRE(!memcmp(got, expected, sizeof got));
}
#endif

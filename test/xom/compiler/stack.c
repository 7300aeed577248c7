// SPDX-License-Identifier: MIT
// A RISC-V stub takes only callee-saved registers back from its stack. The control is AArch64,
// where the same source may use it.
//
// REDEFINE: %{arch} = aarch64
// RUN: %{compile} %s -DREFUSED --summary | grep 'crowded: .* [1-9][0-9]* of stack'
// REDEFINE: %{arch} = riscv64
// REDEFINE: %{features} = --features=v,zbb
// RUN: %{compile} %s --assembly=%t.s && xomgen verify %t.o && %{link} %s && %{run}
// RUN: FileCheck %s < %t.s
// RUN: not %{compile} %s -DREFUSED 2>&1 | FileCheck %s --check-prefix=REFUSED

#include "Inputs/routine.h"

// Each word is live throughout the loop. Some are extended in the loop, which
// the allocator may do by reloading only part of them.
static inline uint64_t extend(uint64_t word, int kind) {
  return kind == 0   ? word
         : kind == 1 ? (uint64_t)(int32_t)word
                     : (uint16_t)word;
}

static inline uint64_t chain(const uint64_t *in, size_t count, int live) {
  uint64_t words[60], state = xom_secret64(0);
#pragma unroll
  for (int i = 0; i < live; i++)
    words[i] = xom_pin(in[i]);
  while (count--) {
#pragma unroll
    for (int i = 0; i < live; i++) {
      state = state * state + extend(words[i], i % 3);
      words[i] = xom_pin(words[i]);
    }
  }
  return xom_declassify(state);
}

// CHECK-LABEL: spilled:
// CHECK: fmv.d.x
// CHECK: srli {{.*}}, 48
XOM_STUB(16) uint64_t spilled(const uint64_t *in, size_t count) {
  return chain(in, count, 24);
}

// The back end would load the shuffle's indices from memory.
// CHECK-LABEL: shuffled:
// CHECK-NOT: {{[ (]}}sp
XOM_STUB(16) void shuffled(uint64_t *out) {
  u8x16 bytes = (u8x16)xom_secret128(0);
  publish(out,
          (xom_u64x2)__builtin_shufflevector(bytes, bytes, 3, 14, 1, 5, 9, 2, 6,
                                             15, 8, 7, 0, 13, 4, 12, 11, 10));
}

#ifdef REFUSED
// REFUSED: stack.c:{{[0-9]+}}:{{.*}} error: out of registers: a RISC-V stub can spill only 20 public values
XOM_STUB(16) uint64_t crowded(const uint64_t *in, size_t count) {
  return chain(in, count, 60);
}

XOM_STUB(0) uint64_t local_array(size_t index) {
  volatile uint64_t words[4];
  // REFUSED: stack.c:[[@LINE+1]]:{{.*}} error: this keeps a value on the stack
  words[1] = 7;
  return words[index % 4];
}
#endif

#ifdef PROGRAM
int main(void) {
  uint64_t in[32], got[2], expected[2];
  for (int i = 0; i < 32; i++)
    in[i] = (key[i] = rand()) * 0x9e3779b97f4a7c15;
  REQUIRE(spilled_call(load(&spilled_template, key), in, 9) == spilled(in, 9));
  shuffled_call(load(&shuffled_template, key), got);
  shuffled(expected);
  REQUIRE(!memcmp(got, expected, sizeof got));
}
#endif

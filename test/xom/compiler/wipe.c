// SPDX-License-Identifier: MIT
// By whichever exit a stub leaves, no register, flag or byte of stack depends on its key.
// The control is the same source as an ordinary function.
//
// DEFINE: %{check} = %{compile} %s && %{link} -O2 %s && %{run} | FileCheck %s
// RUN: %{check}
// REDEFINE: %{features} = --features=avx2,bmi2
// RUN: %{check}
// REDEFINE: %{arch} = aarch64
// REDEFINE: %{features} =
// RUN: %{check}
// REDEFINE: %{arch} = riscv64
// RUN: %{check}
// REDEFINE: %{features} = --features=v
// RUN: %{check}
//
// CHECK-COUNT-3: stub: general same, vectors same, stack same
// CHECK: plain: general differ
// CHECK: spilling: {{.*}} stack differ

#include "Inputs/routine.h"

enum { WORDS = 8, KEY_SIZE = 16 + 8 * WORDS };

// Its words fill callee-saved registers too, and its last step leaves a secret in the flags.
XOM_STUB(KEY_SIZE)
uint64_t mix(const uint64_t *in, size_t count, uint64_t exit) {
  xom_u64x2 lanes = xom_secret128(0);
  uint64_t state = 0;
  for (size_t at = 0; at < count; at++) {
#pragma unroll
    for (int i = 0; i < WORDS; i++)
      state = (state << 9 | state >> 55) + xom_secret64(16 + 8 * i);
    lanes = (lanes << 3 ^ lanes >> 5) + in[at];
    if (in[at] == exit)
      return xom_declassify(state == lanes[0]);
  }
  if (!exit)
    return 2;
  return xom_declassify(state + lanes[0] == lanes[1]);
}

#ifdef PROGRAM
#include "Inputs/leftovers.h"

static void spill(void) { volatile uint64_t copy = xom_secret64(0); }

// Runs `plain`, or else the stub, under eight keys.
static void compare(const char *name, const void *plain, uint64_t exit) {
  static const uint64_t in[] = {1, 2, 3, 4};
  static struct leftovers first, next;
  bool general = true, vectors = true, stack = true;
  for (int run = 0; run < 8; run++) {
    for (int i = 0; i < KEY_SIZE; i++)
      key[i] = rand();
    next = leftovers_of(plain ? plain : load(&mix_template, key),
                        (uint64_t[4]){(uintptr_t)in, 4, exit});
    if (!run)
      first = next;
    general &= SAME(general, first, next);
    vectors &= SAME(vectors, first, next);
    stack &= SAME(stack, first, next);
  }
  static const char *const words[] = {"differ", "same"};
  printf("%s: general %s, vectors %s, stack %s\n", name, words[general],
         words[vectors], words[stack]);
}

int main(void) {
  compare("stub", NULL, 3);
  compare("stub", NULL, 0);
  compare("stub", NULL, 9);
  compare("plain", mix, 9);
  compare("spilling", spill, 0);
}
#endif

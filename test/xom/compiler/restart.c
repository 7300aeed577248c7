// SPDX-License-Identifier: MIT
// A clear at any instruction stores and accepts nothing wrong, and the call still finishes.
//
// DEFINE: %{clear} = %{clear-everywhere} %{arch} %t
// DEFINE: %{check} = \
// DEFINE:   %{compile} %s && %{link} -O2 %{clearable} %s && \
// DEFINE:   %{clear} apart | FileCheck %s && \
// DEFINE:   %{clear} in-place | FileCheck %s && \
// DEFINE:   %{clear} compare | FileCheck %s && \
// DEFINE:   not %{clear} in-place-without-copy 2>&1 | FileCheck %s --check-prefix=WRONG && \
// DEFINE:   not %{clear-everywhere} --unnoticed %{arch} %t apart 2>&1 | FileCheck %s --check-prefix=UNFINISHED && \
// DEFINE:   not %{clear-everywhere} --unnoticed %{arch} %t compare 2>&1 | FileCheck %s --check-prefix=ACCEPTED
//
// REDEFINE: %{arch} = aarch64
// RUN: %{check}
// REDEFINE: %{arch} = riscv64
// REDEFINE: %{features} = --features=v
// RUN: %{check}
//
// CHECK: clears: {{[1-9][0-9]+}}
// WRONG: failed: output[i] == before[i] || output[i] == expected[i]
// UNFINISHED: failed: !memcmp(output, expected, SIZE)
// ACCEPTED: failed: differs_call(entry, guess)

#include "Inputs/routine.h"

enum { SIZE = 96, KEY_SIZE = 160, WORDS = 18 };

#define WORD(i) xom_secret64(16 + 8 * (i))

// Enough live words to need callee-saved registers, and so a frame.
XOM_STUB(KEY_SIZE) void cipher(uint8_t *out, const uint8_t *in, size_t size) {
  uint64_t state = 0;
  for (size_t at = 0; at < size; at += 16) {
    xom_u64x2 block;
    __builtin_memcpy(&block, in + at, 16);
#pragma unroll
    for (int i = 0; i < WORDS; i++)
      state = (state << 7 | state >> 57) + WORD(i);
    publish(out + at, (block ^ xom_secret128(0)) + state);
  }
}

// Zero means equal, which is also what a clear leaves in the result's register.
XOM_STUB(KEY_SIZE) uint32_t differs(const uint64_t *guess) {
  return xom_declassify(((guess[0] ^ WORD(0)) | (guess[1] ^ WORD(1))) != 0);
}

#ifdef PROGRAM
static uint8_t input[SIZE], output[SIZE], before[SIZE], expected[SIZE];

void on_clear(void) {
  for (int i = 0; i < SIZE; i++)
    REQUIRE(output[i] == before[i] || output[i] == expected[i]);
}

int main(int argc, char **argv) {
  srand(1);
  for (int i = 0; i < KEY_SIZE; i++)
    key[i] = rand();
  for (int i = 0; i < SIZE; i++)
    before[i] = output[i] = input[i] = rand();
  cipher(expected, input, SIZE);

  if (!strcmp(argv[1], "compare")) {
    const void *entry = load(&differs_template, key);
    uint64_t guess[] = {WORD(0), WORD(1) ^ 1};
    REQUIRE(differs_call(entry, guess));
    guess[1] ^= 1;
    REQUIRE(!differs_call(entry, guess));
    return 0;
  }
  uint8_t copy[XOM_COPY_SIZE];
  const void *in = strcmp(argv[1], "apart") ? output : input;
  if (strcmp(argv[1], "in-place-without-copy"))
    in = xom_stable_input(in, output, SIZE, copy);
  cipher_call(load(&cipher_template, key), output, in, SIZE);
  REQUIRE(!memcmp(output, expected, SIZE));
}
#endif

// SPDX-License-Identifier: MIT
// RUN: %{riscv64-test} %s -o %t && %{riscv64-machine} %t
// RUN: %{aarch64-test} %s -o %t && %{aarch64-machine} %t
//
// A failed check is a precise exception with its own cause, at every level.

#include "step.h"

static void check_failure(enum level level, uint64_t corrupted,
                          uint64_t tweak) {
  uint32_t word =
      encode_cipher((struct regvault_operation){REGVAULT_KEY_B, 0, 3, true});
  CHECK_EQUAL(run(level, word, VECTOR_LOW_WORD_CIPHERTEXT, VECTOR_TWEAK).trap,
              NO_TRAP);

  struct step state = {.x = {[DATA] = corrupted, [TWEAK] = tweak}};
  step(level, word, &state);
  CHECK_EQUAL(state.pc_offset, 0);
  CHECK_EQUAL(state.x[DATA], corrupted);
#ifdef __riscv
  CHECK_EQUAL(state.cause, 24);
  CHECK_EQUAL(state.trap_value, word);
#else
  CHECK_EQUAL(state.cause, 0x3fU << 26 | 1 << 25 | (word & 0x1fffff));
#endif
}

int main(void) {
  load_key(KERNEL, REGVAULT_BANK_KERNEL, REGVAULT_KEY_B);
  load_key(KERNEL, REGVAULT_BANK_USER, REGVAULT_KEY_B);
  for (enum level level = FIRMWARE; level <= USER; level++) {
    for (unsigned bit = 0; bit < 64; bit++) {
      uint64_t flip = UINT64_C(1) << bit;
      check_failure(level, VECTOR_LOW_WORD_CIPHERTEXT ^ flip, VECTOR_TWEAK);
      check_failure(level, VECTOR_LOW_WORD_CIPHERTEXT, VECTOR_TWEAK ^ flip);
    }
    check_failure(level, 0, VECTOR_TWEAK);
  }
  return 0;
}

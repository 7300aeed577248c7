// SPDX-License-Identifier: MIT
// RUN: %{riscv64-test} %s -o %t && %{riscv64-machine} %t
// RUN: %{riscv64-test} %{for-rtl} %s -o %t && regvault run --rtl --max-cycles 1000000 %t
//
// One case of each rule, since the RTL is too slow for the other tests' sweeps.

#include "step.h"

static void key_rules(enum level level, enum regvault_bank bank) {
  const struct regvault_register *high =
      key_register(bank, REGVAULT_KEY_B, true);
  CHECK_EQUAL(encrypt(level, REGVAULT_KEY_B, VECTOR_PLAINTEXT).trap, ILLEGAL);
  load_key(KERNEL, bank, REGVAULT_KEY_B);
  CHECK_EQUAL(encrypt(level, REGVAULT_KEY_B, VECTOR_PLAINTEXT).value,
              VECTOR_CIPHERTEXT);
  CHECK_EQUAL(read_register(KERNEL, high).trap, ILLEGAL);
  CHECK_EQUAL(write_register(USER, high, 0), ILLEGAL);
  CHECK_EQUAL(read_register(FIRMWARE, high).value, VECTOR_KEY_HIGH);
}

static struct result decrypt(uint8_t start, uint8_t end, uint64_t data) {
  struct regvault_operation operation = {REGVAULT_KEY_B, start, end, true};
  return run(KERNEL, encode_cipher(operation), data, VECTOR_TWEAK);
}

int main(void) {
  key_rules(KERNEL, REGVAULT_BANK_KERNEL);
  key_rules(USER, REGVAULT_BANK_USER);
  const struct regvault_register *master =
      key_register(REGVAULT_BANK_KERNEL, REGVAULT_KEY_M, true);
  CHECK_EQUAL(write_register(KERNEL, master, 0), ILLEGAL);

  CHECK_EQUAL(decrypt(0, 3, VECTOR_LOW_WORD_CIPHERTEXT).value,
              (uint32_t)VECTOR_PLAINTEXT);
  CHECK_EQUAL(decrypt(0, 3, VECTOR_LOW_WORD_CIPHERTEXT ^ 1).trap, INTEGRITY);
  CHECK_EQUAL(decrypt(0, 3, VECTOR_CIPHERTEXT).trap, INTEGRITY);
  CHECK_EQUAL(decrypt(4, 3, VECTOR_CIPHERTEXT).trap, ILLEGAL);

  // The lookaside buffer must forget an erased key too.
  CHECK_EQUAL(write_register(KERNEL, status_register(), 0), NO_TRAP);
  CHECK_EQUAL(decrypt(0, 7, VECTOR_CIPHERTEXT).trap, ILLEGAL);
  return 0;
}

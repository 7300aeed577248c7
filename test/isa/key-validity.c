// SPDX-License-Identifier: MIT
// RUN: %{riscv64-test} %s -o %t && %{riscv64-machine} %t
// RUN: %{aarch64-test} %s -o %t && %{aarch64-machine} %t
//
// A key works from the write of its high half until it is erased, and only in its own bank.

#include "step.h"

static uint64_t status(void) {
  return read_register(KERNEL, status_register()).value;
}

// Exactly the keys in `valid` work.
static void check_usable_keys(uint64_t valid) {
  CHECK_EQUAL(status(), valid);
  for (unsigned key = 0; key < REGVAULT_KEY_COUNT; key++)
    for (enum level level = FIRMWARE; level <= USER; level++) {
      enum trap expected =
          valid >> (level == USER ? 8 + key : key) & 1 ? NO_TRAP : ILLEGAL;
      uint32_t decrypt =
          encode_cipher((struct regvault_operation){key, 0, 7, true});
      CHECK_EQUAL(encrypt(level, key, 0).trap, expected);
      CHECK_EQUAL(run(level, decrypt, 0, 0).trap, expected);
    }
}

static void life_of_a_key(enum regvault_bank bank, unsigned key) {
  enum level level = bank == REGVAULT_BANK_USER ? USER : KERNEL;
  write_register(KERNEL, key_register(bank, key, false), VECTOR_KEY_LOW);
  check_usable_keys(0);
  write_register(KERNEL, key_register(bank, key, true), VECTOR_KEY_HIGH);
  check_usable_keys(regvault_status_bit(bank, key));

  write_register(KERNEL, key_register(bank, key, false), 1);
  CHECK_EQUAL(encrypt(level, key, VECTOR_PLAINTEXT).value, VECTOR_CIPHERTEXT);

  write_register(KERNEL, status_register(), ~regvault_status_bit(bank, key));
  check_usable_keys(0);
  CHECK_EQUAL(read_register(FIRMWARE, key_register(bank, key, true)).value, 0);
  write_register(KERNEL, status_register(), -1);
  check_usable_keys(0);
}

static void banks_hold_different_keys(void) {
  load_key(KERNEL, REGVAULT_BANK_KERNEL, REGVAULT_KEY_A);
  write_register(KERNEL, key_register(REGVAULT_BANK_USER, REGVAULT_KEY_A, true),
                 1);
  CHECK_EQUAL(encrypt(KERNEL, REGVAULT_KEY_A, VECTOR_PLAINTEXT).value,
              VECTOR_CIPHERTEXT);
  struct result user = encrypt(USER, REGVAULT_KEY_A, VECTOR_PLAINTEXT);
  CHECK_EQUAL(user.trap, NO_TRAP);
  CHECK_EQUAL(user.value == VECTOR_CIPHERTEXT, false);

  write_register(KERNEL, status_register(), 0xff);
  check_usable_keys(1 << REGVAULT_KEY_A);
}

static void kernel_cannot_erase_the_master_key(void) {
  load_key(FIRMWARE, REGVAULT_BANK_KERNEL, REGVAULT_KEY_M);
  write_register(KERNEL, status_register(), 0);
  check_usable_keys(1 << REGVAULT_KEY_M);
  write_register(FIRMWARE, status_register(), 0);
  check_usable_keys(0);
}

int main(void) {
  check_usable_keys(0);
  for (enum regvault_bank bank = 0; bank < REGVAULT_BANK_COUNT; bank++)
    for (unsigned key = 0; key < REGVAULT_KEY_COUNT; key++)
      if (key != REGVAULT_KEY_M)
        life_of_a_key(bank, key);
  banks_hold_different_keys();
  kernel_cannot_erase_the_master_key();
  return 0;
}

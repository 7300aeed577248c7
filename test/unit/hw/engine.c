// SPDX-License-Identifier: MIT
// RUN: %{with-model} %s -o %t && %t
//
// Ranges, valid bits and key staging in the model.

#include "check.h"
#include "registers.h"
#include "vectors.h"

#include <string.h>

static struct regvault_engine engine;

static const struct regvault_register *named(const char *name) {
  const struct regvault_register *r = regvault_riscv_registers;
  while (strcmp(r->name, name) != 0)
    r++;
  return r;
}

static void kernel_writes(const char *name, uint64_t value) {
  regvault_write_register(&engine, named(name), value, false);
}

static enum regvault_outcome run(bool decrypt, unsigned start, unsigned end,
                                 uint64_t *data) {
  struct regvault_operation operation = {REGVAULT_KEY_A, start, end, decrypt};
  return regvault_execute(&engine, REGVAULT_BANK_KERNEL, operation,
                          VECTOR_TWEAK, data);
}

static uint64_t encrypt_vector(unsigned start, unsigned end) {
  uint64_t data = VECTOR_PLAINTEXT;
  CHECK_EQUAL(run(false, start, end, &data), REGVAULT_DONE);
  return data;
}

static void key_takes_effect_with_its_high_half(void) {
  uint64_t data = 0;
  kernel_writes("scrakeyl", VECTOR_KEY_LOW);
  CHECK_EQUAL(run(false, 0, 7, &data), REGVAULT_ILLEGAL);
  kernel_writes("scrakeyh", VECTOR_KEY_HIGH);
  CHECK_EQUAL(encrypt_vector(0, 7), VECTOR_CIPHERTEXT);
  CHECK_EQUAL(encrypt_vector(0, 3), VECTOR_LOW_WORD_CIPHERTEXT);
}

static void every_bit_flip_fails_a_checked_range(void) {
  for (unsigned start = 0; start <= 4; start++)
    for (unsigned bit = 0; bit < 64; bit++) {
      uint64_t corrupted = encrypt_vector(start, start + 3) ^ UINT64_C(1)
                                                                  << bit;
      uint64_t data = corrupted;
      CHECK_EQUAL(run(true, start, start + 3, &data),
                  REGVAULT_INTEGRITY_FAILURE);
      CHECK_EQUAL(data, corrupted);
      CHECK_EQUAL(run(true, 0, 7, &data), REGVAULT_DONE);
    }
}

static void impossible_ranges_are_illegal(void) {
  uint64_t data = 0;
  CHECK_EQUAL(run(false, 4, 3, &data), REGVAULT_ILLEGAL);
  CHECK_EQUAL(run(false, 0, 8, &data), REGVAULT_ILLEGAL);
}

static void high_half_alone_does_not_reuse_the_low_half(void) {
  kernel_writes("scrakeyh", VECTOR_KEY_HIGH);
  CHECK_EQUAL(regvault_read_register(&engine, named("scrakeyl")), 0);
}

static void only_firmware_erases_the_master_key(void) {
  regvault_load_key(&engine, REGVAULT_BANK_KERNEL, REGVAULT_KEY_M, 1, 2);
  kernel_writes("scrstatus", 0);
  CHECK_EQUAL(engine.status, 1U << REGVAULT_KEY_M);
  regvault_write_register(&engine, named("scrstatus"), 0, true);
  static const struct regvault_engine reset;
  CHECK_EQUAL(memcmp(&engine, &reset, sizeof engine), 0);
}

int main(void) {
  key_takes_effect_with_its_high_half();
  every_bit_flip_fails_a_checked_range();
  impossible_ranges_are_illegal();
  high_half_alone_does_not_reuse_the_low_half();
  only_firmware_erases_the_master_key();
  return 0;
}

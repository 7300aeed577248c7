// SPDX-License-Identifier: MIT
// RUN: %{riscv64-test} %s -o %t && %{riscv64-machine} %t
// RUN: %{riscv64-test} -DEXTENSION=0 %s -o %t && %{riscv64-machine} %t -cpu rv64
// RUN: %{aarch64-test} %s -o %t && %{aarch64-machine} %t
// RUN: %{aarch64-test} -DEXTENSION=0 %s -o %t && %{aarch64-machine} %t -cpu max
//
// Every combination of an instruction's fields, with register numbers at random.
// The bit positions here are written out apart from hw/spec, and so pin it.

#include "step.h"

#ifndef EXTENSION
#define EXTENSION 1
#endif

enum { TRIALS = 8, NO_REGISTER = -1 };

struct decoded {
  struct regvault_operation operation;
  int result, data, tweak;
};

#ifdef __riscv
#define OPCODE 0x0000002bU
#define OPERATION_BITS 0xfe007000U
#define REGISTER_BITS 0x01ff8f80U

static int register_at(uint32_t word, unsigned shift) {
  int number = (int)(word >> shift & 31);
  return number == 0 ? NO_REGISTER : number;
}

static struct decoded decode(uint32_t word) {
  return (struct decoded){{.key = word >> 12 & 7,
                           .start = word >> 26 & 7,
                           .end = word >> 29,
                           .decrypt = word >> 25 & 1},
                          register_at(word, 7),
                          register_at(word, 15),
                          register_at(word, 20)};
}
#else
#define OPCODE 0xdac0e000U
#define OPERATION_BITS 0x001f1c00U
#define REGISTER_BITS 0x000003ffU

static struct decoded decode(uint32_t word) {
  unsigned length = (word >> 16 & 7) + 1;
  unsigned start = word >> 19 & 1 ? 8 - length : 0;
  int data = (word & 31) == 31 ? NO_REGISTER : (int)(word & 31);
  return (struct decoded){{.key = word >> 10 & 7,
                           .start = start,
                           .end = start + length - 1,
                           .decrypt = word >> 20 & 1},
                          data,
                          data,
                          (int)(word >> 5 & 31)};
}
#endif

static struct regvault_engine model;

static void check_word(uint32_t word) {
  struct decoded decoded = decode(word);
  struct step expected = {0};
  for (int i = 0; i < 32; i++)
    expected.x[i] = next_random();
  struct step actual = expected;

  uint64_t value = decoded.data == NO_REGISTER ? 0 : expected.x[decoded.data];
  uint64_t tweak = decoded.tweak == NO_REGISTER ? 0 : expected.x[decoded.tweak];
  enum regvault_outcome outcome = regvault_execute(
      &model, REGVAULT_BANK_KERNEL, decoded.operation, tweak, &value);
  if (outcome != REGVAULT_DONE)
    expected.trap = outcome == REGVAULT_ILLEGAL ? ILLEGAL : INTEGRITY;
  else if (decoded.result != NO_REGISTER)
    expected.x[decoded.result] = value;

  step(KERNEL, word, &actual);
  CHECK_EQUAL(actual.trap, expected.trap);
  for (int i = 0; i < 32; i++)
    CHECK_EQUAL(actual.x[i], expected.x[i]);
}

static void load_distinct_keys(void) {
  FOR_EACH_REGISTER(r) {
    if (r->kind == REGVAULT_REGISTER_KEY) {
      uint64_t value = next_random();
      regvault_write_register(&model, r, value, true);
      CHECK_EQUAL(write_register(FIRMWARE, r, value), NO_TRAP);
    }
  }
}

static void registers_are_absent(void) {
  FOR_EACH_REGISTER(r) {
    CHECK_EQUAL(read_register(FIRMWARE, r).trap, ILLEGAL);
    CHECK_EQUAL(write_register(FIRMWARE, r, 0), ILLEGAL);
  }
}

int main(void) {
  // Without the extension the model has no keys, so it expects every word to be illegal.
  if (EXTENSION)
    load_distinct_keys();
  else
    registers_are_absent();

#ifdef __aarch64__
  uint64_t features;
  __asm__("mrs %0, id_aa64afr0_el1" : "=r"(features));
  CHECK_EQUAL(features, EXTENSION);
#endif

  uint32_t operation = 0;
  do {
    for (int trial = 0; trial < TRIALS; trial++)
      check_word(OPCODE | operation | (next_random() & REGISTER_BITS));
    operation =
        (operation - OPERATION_BITS) & OPERATION_BITS; // the next subset
  } while (operation != 0);
  return 0;
}

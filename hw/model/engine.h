/* SPDX-License-Identifier: MIT */
/*
 * One CPU's RegVault unit: the key banks and the range-checked cipher. Which
 * privilege level may do what is for the CPU model around it to decide.
 */
#ifndef REGVAULT_ENGINE_H
#define REGVAULT_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

#include "regvault/isa.h"

enum regvault_bank {
  REGVAULT_BANK_KERNEL,
  REGVAULT_BANK_USER,
  REGVAULT_BANK_COUNT
};

#define REGVAULT_SCRATCH_COUNT                                                 \
  (REGVAULT_RISCV_SCRATCH_REGISTER_COUNT +                                     \
   REGVAULT_RISCV_MACHINE_SCRATCH_REGISTER_COUNT)

struct regvault_key {
  uint64_t low;
  uint64_t high;
  uint64_t staged_low;
};

/* All zeros is the reset state, in which no key is valid. */
struct regvault_engine {
  struct regvault_key keys[REGVAULT_BANK_COUNT][REGVAULT_KEY_COUNT];
  uint64_t status;
  uint64_t scratch[REGVAULT_SCRATCH_COUNT];
};

/* What an instruction asks for. The range is bytes start to end, inclusive. */
struct regvault_operation {
  uint8_t key;
  uint8_t start;
  uint8_t end;
  bool decrypt;
};

enum regvault_outcome {
  REGVAULT_DONE,
  REGVAULT_ILLEGAL, /* an unset key or an empty range */
  REGVAULT_INTEGRITY_FAILURE,
};

/* Replaces *data by the result, only if the outcome is REGVAULT_DONE. */
enum regvault_outcome regvault_execute(const struct regvault_engine *engine,
                                       enum regvault_bank bank,
                                       struct regvault_operation operation,
                                       uint64_t tweak, uint64_t *data);

void regvault_load_key(struct regvault_engine *engine, enum regvault_bank bank,
                       unsigned key, uint64_t low, uint64_t high);

/* Erases each key whose status bit is set in `mask`. */
void regvault_erase_keys(struct regvault_engine *engine, uint64_t mask);

static inline uint64_t regvault_status_bit(enum regvault_bank bank,
                                           unsigned key) {
  unsigned shift = bank == REGVAULT_BANK_USER ? REGVAULT_STATUS_USER_SHIFT
                                              : REGVAULT_STATUS_KERNEL_SHIFT;
  return UINT64_C(1) << (shift + key);
}

#endif

/* SPDX-License-Identifier: MIT */
#include "registers.h"

#define KEY(name_, number_, key, half, ...)                                    \
  {.name = #name_,                                                             \
   .number = (number_),                                                        \
   .kind = REGVAULT_REGISTER_KEY,                                              \
   .index = (key),                                                             \
   .high_half = (half),                                                        \
   __VA_ARGS__},
#define MASTER(...) KEY(__VA_ARGS__, .firmware_only = true)
#define KERNEL(...) KEY(__VA_ARGS__, .bank = REGVAULT_BANK_KERNEL)
#define USER(...) KEY(__VA_ARGS__, .bank = REGVAULT_BANK_USER)

#define WORD(name_, number_, kind_, index_, firmware)                          \
  {.name = #name_,                                                             \
   .number = (number_),                                                        \
   .kind = (kind_),                                                            \
   .index = (index_),                                                          \
   .firmware_only = (firmware)},
#define STATUS(name, number, index)                                            \
  WORD(name, number, REGVAULT_REGISTER_STATUS, index, false)
#define SCRATCH(name, number, index)                                           \
  WORD(name, number, REGVAULT_REGISTER_SCRATCH, index, false)
#define MACHINE_SCRATCH(name, number, index)                                   \
  WORD(name, number, REGVAULT_REGISTER_SCRATCH,                                \
       REGVAULT_RISCV_SCRATCH_REGISTER_COUNT + (index), true)

#define COMMON_REGISTERS(ARCH)                                                 \
  REGVAULT_##ARCH##_MASTER_REGISTERS(MASTER)                                   \
      REGVAULT_##ARCH##_KERNEL_REGISTERS(KERNEL)                               \
          REGVAULT_##ARCH##_USER_REGISTERS(USER)                               \
              REGVAULT_##ARCH##_STATUS_REGISTERS(STATUS)                       \
                  REGVAULT_##ARCH##_SCRATCH_REGISTERS(SCRATCH)

_Static_assert(REGVAULT_AARCH64_SCRATCH_REGISTER_COUNT <=
                   REGVAULT_SCRATCH_COUNT,
               "the engine must hold every scratch register");

const struct regvault_register regvault_riscv_registers[] = {COMMON_REGISTERS(
    RISCV) REGVAULT_RISCV_MACHINE_SCRATCH_REGISTERS(MACHINE_SCRATCH){0}};

const struct regvault_register regvault_aarch64_registers[] = {
    COMMON_REGISTERS(AARCH64){0}};

uint64_t regvault_read_register(const struct regvault_engine *engine,
                                const struct regvault_register *r) {
  if (r->kind == REGVAULT_REGISTER_STATUS)
    return engine->status;
  if (r->kind == REGVAULT_REGISTER_SCRATCH)
    return engine->scratch[r->index];
  const struct regvault_key *key = &engine->keys[r->bank][r->index];
  return r->high_half ? key->high : key->low;
}

static void write_key_half(struct regvault_engine *engine,
                           const struct regvault_register *r, uint64_t value) {
  struct regvault_key *key = &engine->keys[r->bank][r->index];
  if (r->high_half)
    regvault_load_key(engine, r->bank, r->index, key->staged_low, value);
  else
    key->staged_low = value;
}

void regvault_write_register(struct regvault_engine *engine,
                             const struct regvault_register *r, uint64_t value,
                             bool firmware) {
  switch (r->kind) {
  case REGVAULT_REGISTER_KEY:
    write_key_half(engine, r, value);
    break;
  case REGVAULT_REGISTER_STATUS:
    if (!firmware)
      value |= regvault_status_bit(REGVAULT_BANK_KERNEL, REGVAULT_KEY_M);
    regvault_erase_keys(engine, ~value);
    break;
  case REGVAULT_REGISTER_SCRATCH:
    engine->scratch[r->index] = value;
    break;
  }
}

/* SPDX-License-Identifier: MIT */
#include "engine.h"

#include "qarma64.h"

enum { LAST_BYTE = 7 };

static uint64_t range_mask(unsigned start, unsigned end) {
  return (UINT64_MAX << (8 * start)) & (UINT64_MAX >> (8 * (LAST_BYTE - end)));
}

enum regvault_outcome regvault_execute(const struct regvault_engine *engine,
                                       enum regvault_bank bank,
                                       struct regvault_operation operation,
                                       uint64_t tweak, uint64_t *data) {
  if (operation.key >= REGVAULT_KEY_COUNT || operation.end > LAST_BYTE ||
      operation.start > operation.end ||
      !(engine->status & regvault_status_bit(bank, operation.key)))
    return REGVAULT_ILLEGAL;

  const struct regvault_key *stored = &engine->keys[bank][operation.key];
  struct qarma64_key key = {.w0 = stored->high, .k0 = stored->low};
  uint64_t range = range_mask(operation.start, operation.end);

  if (!operation.decrypt) {
    *data = qarma64_sigma2_r7(QARMA64_ENCRYPT, key, tweak, *data & range);
    return REGVAULT_DONE;
  }
  uint64_t plaintext = qarma64_sigma2_r7(QARMA64_DECRYPT, key, tweak, *data);
  if (plaintext & ~range)
    return REGVAULT_INTEGRITY_FAILURE;
  *data = plaintext;
  return REGVAULT_DONE;
}

void regvault_load_key(struct regvault_engine *engine, enum regvault_bank bank,
                       unsigned key, uint64_t low, uint64_t high) {
  /* The staged half is dropped too. If it stayed, a later write of the high
   * half alone would leave only 64 unknown bits to search. */
  engine->keys[bank][key] = (struct regvault_key){.low = low, .high = high};
  engine->status |= regvault_status_bit(bank, key);
}

void regvault_erase_keys(struct regvault_engine *engine, uint64_t mask) {
  for (enum regvault_bank bank = 0; bank < REGVAULT_BANK_COUNT; bank++)
    for (unsigned key = 0; key < REGVAULT_KEY_COUNT; key++)
      if (mask & regvault_status_bit(bank, key))
        engine->keys[bank][key] = (struct regvault_key){0};
  engine->status &= ~mask;
}

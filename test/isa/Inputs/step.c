// SPDX-License-Identifier: MIT
#include "step.h"

#include "qarma64.h"

struct result run(enum level level, uint32_t word, uint64_t data,
                  uint64_t tweak) {
  struct step state = {.x = {[DATA] = data, [TWEAK] = tweak}};
  step(level, word, &state);
  // Whatever else a test checks, each trap must be precise.
  if (state.trap != NO_TRAP) {
    CHECK_EQUAL(state.pc_offset, 0);
    CHECK_EQUAL(state.x[DATA], data);
  }
  return (struct result){state.trap, state.x[DATA]};
}

struct result encrypt(enum level level, unsigned key, uint64_t data) {
  struct regvault_operation operation = {.key = key, .end = 7};
  return run(level, encode_cipher(operation), data, VECTOR_TWEAK);
}

struct result read_register(enum level level,
                            const struct regvault_register *r) {
  return run(level, encode_read(r->number), 0, 0);
}

enum trap write_register(enum level level, const struct regvault_register *r,
                         uint64_t value) {
  return run(level, encode_write(r->number), value, 0).trap;
}

const struct regvault_register *key_register(enum regvault_bank bank,
                                             unsigned key, bool high_half) {
  const struct regvault_register *r = REGISTER_TABLE;
  while (r->kind != REGVAULT_REGISTER_KEY || r->bank != bank ||
         r->index != key || r->high_half != high_half)
    r++;
  return r;
}

const struct regvault_register *status_register(void) {
  const struct regvault_register *r = REGISTER_TABLE;
  while (r->kind != REGVAULT_REGISTER_STATUS)
    r++;
  return r;
}

void load_key(enum level level, enum regvault_bank bank, unsigned key) {
  CHECK_EQUAL(
      write_register(level, key_register(bank, key, false), VECTOR_KEY_LOW),
      NO_TRAP);
  CHECK_EQUAL(
      write_register(level, key_register(bank, key, true), VECTOR_KEY_HIGH),
      NO_TRAP);
}

uint64_t expected_ciphertext(uint64_t plaintext, uint64_t tweak) {
  struct qarma64_key key = {.w0 = VECTOR_KEY_HIGH, .k0 = VECTOR_KEY_LOW};
  return qarma64(QARMA64_SIGMA2, 7, QARMA64_ENCRYPT, key, tweak, plaintext);
}

uint64_t bytes_in_range(uint64_t value, unsigned start, unsigned end) {
  uint64_t result = 0;
  for (unsigned byte = start; byte <= end; byte++)
    result |= value & UINT64_C(0xff) << 8 * byte;
  return result;
}

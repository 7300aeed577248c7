// SPDX-License-Identifier: MIT
// A table of 16-byte secrets, such as round keys, with as many held in
// registers as there is room for. The others are built from immediates at each
// use. Every index and count must be a constant once functions are inlined.

#ifndef XOM_CRYPTO_AES_KEY_TABLE_H
#define XOM_CRYPTO_AES_KEY_TABLE_H

#include "../vector/vector.h"
#include "secrets.h"

struct key_table {
  // In the key material.
  size_t offset;
  // The first `resident` secrets are in `registers`, and of those the first
  // `paired` are two to a register: spreading a lane takes one instruction,
  // where building a secret takes five.
  int resident, paired;
  vec registers[AES_MAX_ROUNDS + 1];
};

INLINE block secret_block_here(size_t offset, int index) {
  return (block)xom_secret128_here(offset + index * BLOCK_SIZE);
}

// Takes at most `registers` registers for a table of `count`.
INLINE void key_table_load(struct key_table *table, size_t offset, int count,
                           int registers) {
  registers = __builtin_elementwise_min(registers, count);
  int pairs = VEC_BLOCKS == 2
                  ? __builtin_elementwise_min(registers, count - registers)
                  : 0;
  table->offset = offset;
  table->resident = registers + pairs;
  table->paired = 2 * pairs;
  UNROLL for (int i = 0; i < registers; i++) {
    table->registers[i] = xom_pin_vector(
        i < pairs ? vec_secret_here(offset + i * VEC_SIZE)
                  : vec_broadcast(secret_block_here(offset, pairs + i)));
  }
}

// The secret, in every lane.
INLINE vec key_table_vec(const struct key_table *table, int index) {
  if (index >= table->resident)
    return vec_broadcast(secret_block_here(table->offset, index));
#if VEC_BLOCKS == 2
  if (index < table->paired)
    return vec_spread_here(table->registers[index / 2], index % 2);
#endif
  return table->registers[index - table->paired / 2];
}

INLINE block key_table_block(const struct key_table *table, int index) {
  if (index >= table->resident)
    return secret_block_here(table->offset, index);
  if (index < table->paired && index % 2 == 0)
    return vec_first(table->registers[index / 2]);
  return vec_first(key_table_vec(table, index));
}

#endif

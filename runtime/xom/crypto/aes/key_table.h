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
  // `packed` have only a lane each: spreading a lane takes one instruction,
  // where building a secret takes five.
  int resident, packed;
  vec registers[AES_MAX_ROUNDS + 1];
};

// Takes at most `registers` registers for a table of `count`.
INLINE void key_table_load(struct key_table *table, size_t offset, int count,
                           int registers) {
  int packs = 0, resident = MIN(count, registers);
#if VEC_BLOCKS > 1
  packs = MIN(resident, (count - resident + VEC_BLOCKS - 2) / (VEC_BLOCKS - 1));
  resident = MIN(resident + packs * (VEC_BLOCKS - 1), count);
#endif
  *table = (struct key_table){offset, resident, packs * VEC_BLOCKS};
  UNROLL for (int i = 0; i < packs; i++) {
    table->registers[i] =
        xom_pin_vector(vec_secret_here(offset + i * VEC_SIZE));
  }
  UNROLL for (int i = table->packed; i < resident; i++) {
    table->registers[i] =
        xom_pin_vector(vec_repeat_secret_here(offset + i * BLOCK_SIZE));
  }
}

// The secret, in every lane.
INLINE vec key_table_vec(const struct key_table *table, int index) {
  if (index >= table->resident)
    return vec_repeat_secret_here(table->offset + index * BLOCK_SIZE);
#if VEC_BLOCKS > 1
  if (index < table->packed)
    return vec_spread_here(table->registers[index / VEC_BLOCKS],
                           index % VEC_BLOCKS);
#endif
  return table->registers[index];
}

#endif

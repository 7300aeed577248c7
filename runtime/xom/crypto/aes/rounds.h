// SPDX-License-Identifier: MIT
// AES on a batch of vectors, with round keys from immediates. AES_BITS is 128
// or 256.

#ifndef XOM_CRYPTO_AES_ROUNDS_H
#define XOM_CRYPTO_AES_ROUNDS_H

#include "key_table.h"
#include "secrets.h"

enum { AES_ROUNDS = AES_ROUNDS_FOR(AES_BITS / 8), AES_KEYS = AES_ROUNDS + 1 };

struct aes {
  struct key_table keys;
  bool decrypt;
};

INLINE void aes_load(struct aes *aes, size_t offset, bool decrypt,
                     int resident) {
  key_table_load(&aes->keys, offset, AES_KEYS, resident);
  aes->decrypt = decrypt;
}

// Uses the keys from `first` up to `end`. The pins keep the batch in step:
// otherwise each vector's rounds sink to its store, and every key stays live.
INLINE void aes_rounds(const struct aes *aes, vec *x, int count, int first,
                       int end) {
  UNROLL for (int round = 0; round < AES_KEYS; round++) {
    if (round < first || round >= end)
      continue;
    vec key = key_table_vec(&aes->keys, round);
    UNROLL for (int i = 0; i < count; i++) {
      x[i] = vec_aes_round(x[i], key, round, AES_ROUNDS, aes->decrypt);
    }
    UNROLL for (int i = 0; i < count; i++) x[i] = xom_pin_vector(x[i]);
  }
}

// Up to four unrelated blocks, in as few vectors as hold them.
INLINE void aes_blocks(const struct aes *aes, block *blocks, int count) {
  int vectors = (count + VEC_BLOCKS - 1) / VEC_BLOCKS;
  vec x[4];
  UNROLL for (int i = 0; i < vectors; i++) {
    x[i] = vec_of_lanes(blocks + i * VEC_BLOCKS, count - i * VEC_BLOCKS);
  }
  aes_rounds(aes, x, vectors, 0, AES_KEYS);
  UNROLL for (int i = 0; i < count; i++) {
    blocks[i] = vec_lane(x[i / VEC_BLOCKS], i % VEC_BLOCKS);
  }
}

// Encrypts one block, and holds no key for longer than its round.
INLINE block aes_encrypt_once(size_t offset, block x) {
  UNROLL for (int round = 0; round < AES_KEYS; round++) {
    x = xom_pin_vector(
        block_aes_round(x, block_secret_here(offset + round * BLOCK_SIZE),
                        round, AES_ROUNDS, false));
  }
  return x;
}

#endif

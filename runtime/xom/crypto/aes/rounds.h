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

INLINE void aes_blocks(const struct aes *aes, block *x, int count) {
  UNROLL for (int round = 0; round < AES_KEYS; round++) {
    block key = key_table_block(&aes->keys, round);
    UNROLL for (int i = 0; i < count; i++) {
      x[i] = xom_pin_vector(
          block_aes_round(x[i], key, round, AES_ROUNDS, aes->decrypt));
    }
  }
}

#endif

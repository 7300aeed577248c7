// SPDX-License-Identifier: MIT
// What CTR and GCM share: adding the encryptions of a counter to text.

#ifndef XOM_CRYPTO_AES_KEYSTREAM_H
#define XOM_CRYPTO_AES_KEYSTREAM_H

#include "rounds.h"

// With 16 registers, a short batch that leaves room for keys is the faster one.
// One register holds the counters. Another is needed for keys that do not fit
// to pass through, and for the copies of two-operand SSE.
enum {
  STREAM_BATCH = VEC_REGISTERS == 16 ? 4 : 8,
  STREAM_FREE = VEC_REGISTERS - STREAM_BATCH - 1,
  STREAM_KEY_REGISTERS =
      STREAM_FREE - (AES_KEYS > STREAM_FREE || VEC_BLOCKS == 1),
};

struct counters {
  vec next;
  // With this they count in their last 32 bits, and are kept in counter_order.
  // Without it only the last byte counts, which saves a shuffle.
  bool carries;
};

INLINE vec counter_step(struct counters counters, uint32_t blocks) {
  block step = {0};
  step[counters.carries ? COUNTER_WORD : 3] =
      counters.carries ? blocks : blocks << 24;
  return vec_broadcast(step);
}

// Consecutive counters from the block `first`.
INLINE struct counters counters_from(block first, bool carries) {
  vec all = vec_broadcast(first);
  return (struct counters){carries ? counter_order(all) +
                                         vec_lane_number_at(4 * COUNTER_WORD)
                                   : all + vec_lane_number_at(BLOCK_SIZE - 1),
                           carries};
}

// Fills `x` with counter blocks.
INLINE void counters_take(struct counters *counters, vec *x, int count) {
  vec step = counter_step(*counters, xom_const64(VEC_BLOCKS));
  UNROLL for (int i = 0; i < count; i++) {
    x[i] = counters->carries ? counter_order(counters->next) : counters->next;
    counters->next = xom_pin_vector(counters->next + step);
  }
}

INLINE void xor_vectors(uint8_t *out, const uint8_t *in, const vec *x,
                        int count) {
  UNROLL for (int i = 0; i < count; i++) {
    vec_store(out + i * VEC_SIZE, x[i] ^ vec_load(in + i * VEC_SIZE));
  }
}

struct text {
  const uint8_t *in;
  uint8_t *out;
  size_t len;
};

// Takes `count` whole vectors of the text.
INLINE void text_xor(struct text *text, const vec *x, int count) {
  xor_vectors(text->out, text->in, x, count);
  size_t size = count * VEC_SIZE;
  *text = (struct text){text->in + size, text->out + size, text->len - size};
}

// Leaves less than a batch of the text.
INLINE void crypt_batches(const struct aes *aes, struct counters *counters,
                          struct text *text) {
  vec x[STREAM_BATCH];
  while (text->len >= STREAM_BATCH * VEC_SIZE) {
    counters_take(counters, x, STREAM_BATCH);
    aes_rounds(aes, x, STREAM_BATCH, 0, AES_KEYS);
    text_xor(text, x, STREAM_BATCH);
  }
}

// A vector at a time. The counters are spent if the last is not whole.
INLINE void crypt_rest(const struct aes *aes, struct counters *counters,
                       struct text text) {
  while (text.len) {
    vec x;
    counters_take(counters, &x, 1);
    aes_rounds(aes, &x, 1, 0, AES_KEYS);
    if (text.len < VEC_SIZE) {
      vec_xor_partial(text.out, text.in, x, text.len);
      return;
    }
    text_xor(&text, &x, 1);
  }
}

#endif

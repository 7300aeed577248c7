// SPDX-License-Identifier: MIT
// What CTR and GCM share: 32-bit counters, and adding key stream to text.

#ifndef XOM_CRYPTO_AES_KEYSTREAM_H
#define XOM_CRYPTO_AES_KEYSTREAM_H

#include "../vector/vector.h"

INLINE vec counter_step(uint32_t blocks) {
  block step = {0};
  step[COUNTER_WORD] = blocks;
  return vec_broadcast(step);
}

// Consecutive counters from the block `first`, in counter_order.
INLINE vec counters_from(block first) {
  return counter_order(vec_broadcast(first)) + vec_lane_counters();
}

// Fills `x` with counter blocks. `step` is counter_step(VEC_BLOCKS).
INLINE void counters_take(vec *counters, vec step, vec *x, int count) {
  UNROLL for (int i = 0; i < count; i++) {
    x[i] = counter_order(*counters);
    *counters = xom_pin_vector(*counters + step);
  }
}

struct text {
  const uint8_t *in;
  uint8_t *out;
  size_t len;
};

// Adds `count` vectors of key stream to the text, or as much as is left of it,
// and moves on.
INLINE void text_xor(struct text *text, const vec *x, int count) {
  vec last;
  UNROLL for (int i = 0; i < count; i++) {
    last = x[i];
    if (__builtin_expect(text->len < (size_t)(i + 1) * VEC_SIZE, 0))
      goto ragged;
    vec_store(text->out + i * VEC_SIZE,
              x[i] ^ vec_load(text->in + i * VEC_SIZE));
  }
  text->in += count * VEC_SIZE;
  text->out += count * VEC_SIZE;
  text->len -= count * VEC_SIZE;
  return;

ragged:;
  size_t rest = text->len % VEC_SIZE, done = text->len - rest;
  if (rest)
    vec_xor_partial(text->out + done, text->in + done, last, rest);
  text->len = 0;
}

#endif

// SPDX-License-Identifier: MIT
// The vector layer on the Armv8 cryptographic extension.

#ifndef XOM_CRYPTO_VECTOR_AARCH64_H
#define XOM_CRYPTO_VECTOR_AARCH64_H

#include "vector.h"

#include <arm_neon.h>

// These instructions add the key first, so the last step is a bare addition.
INLINE block block_aes_round(block x, block key, int round, int rounds,
                             bool decrypt) {
  if (round == rounds)
    return x ^ key;
  uint8x16_t state = decrypt ? vaesdq_u8((uint8x16_t)x, (uint8x16_t)key)
                             : vaeseq_u8((uint8x16_t)x, (uint8x16_t)key);
  if (round == rounds - 1)
    return (block)state;
  return (block)(decrypt ? vaesimcq_u8(state) : vaesmcq_u8(state));
}

#define vec_aes_round block_aes_round

INLINE block aes_inverse_key(block key) {
  return (block)vaesimcq_u8((uint8x16_t)key);
}

INLINE block aes_sub_bytes(block x) {
  return (block)vaeseq_u8((uint8x16_t)x, vdupq_n_u8(0));
}

// Pinned, or the two steps are merged into a table look-up, whose table would
// take a register.
INLINE vec vec_reverse_bytes(vec x) {
  uint8x16_t halves = xom_pin_vector(vrev64q_u8((uint8x16_t)x));
  return (vec)vextq_u8(halves, halves, 8);
}

enum { COUNTER_WORD = 3 };

INLINE vec counter_order(vec x) { return (vec)vrev32q_u8((uint8x16_t)x); }

// The carry-less product of half `half` of `a` and of `b`.
INLINE vec vec_clmul(vec a, vec b, int half) {
  vec product;
  // The intrinsics let halves stray into general registers.
  if (half)
    __asm__("pmull2 %0.1q, %1.2d, %2.2d" : "=w"(product) : "w"(a), "w"(b));
  else
    __asm__("pmull %0.1q, %1.1d, %2.1d" : "=w"(product) : "w"(a), "w"(b));
  return product;
}

#include "carryless.h"

#endif

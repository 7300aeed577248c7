// SPDX-License-Identifier: MIT
// Poly1305 in general registers, where it runs beside the vector unit's ChaCha.

#ifndef XOM_CRYPTO_CHACHA_POLY1305_H
#define XOM_CRYPTO_CHACHA_POLY1305_H

#include "../quad.h"
#include "../tag.h"

typedef unsigned __int128 uint128;

struct poly {
  // The sum is h0 + 2^64 h1 + 2^128 h2 modulo 2^130 - 5. Between blocks, h2 is
  // at most 4.
  uint64_t h0, h1, h2;
  uint64_t r0, r1;
};

static inline struct poly poly_start(quad r) {
  return (struct poly){.r0 = r[0] & 0x0ffffffc0fffffff,
                       .r1 = r[1] & 0x0ffffffc0ffffffc};
}

// h += low + 2^64 high + 2^128 top
static inline void poly_add(struct poly *p, uint64_t low, uint64_t high,
                            uint64_t top) {
  unsigned long long carry;
  p->h0 = __builtin_addcll(p->h0, low, 0, &carry);
  p->h1 = __builtin_addcll(p->h1, high, carry, &carry);
  p->h2 = __builtin_addcll(p->h2, top, carry, &carry);
}

// h = (h + block) r. r1 is a multiple of 4 and 2^130 is 5, so 2^128 r1 is
// 5 (r1 / 4). Blocks wait on each other, so the carry from d0 is left to the
// end, and the top of d1 is folded back without it.
static inline void poly_block(struct poly *p, uint64_t low, uint64_t high) {
  poly_add(p, low, high, 1);
  uint64_t folded_r1 = p->r1 + (p->r1 >> 2);
  uint128 d0 = (uint128)p->h0 * p->r0, d1 = (uint128)p->h0 * p->r1;
  d1 += (uint128)p->h1 * p->r0;
  d0 += (uint128)p->h1 * folded_r1;
  p->h0 = d0;
  unsigned long long carry;
  p->h1 = __builtin_addcll(d1, p->h2 * folded_r1, 0, &carry);
  uint64_t d2 = __builtin_addcll(d1 >> 64, p->h2 * p->r0, carry, &carry);
  p->h2 = d2 & 3;
  poly_add(p, (d2 & ~3ull) + (d2 >> 2), d0 >> 64, 0);
}

// Absorbs public bytes, padded with zeros to a multiple of 16. Returns where it
// stopped, which is `in` if that is past `end` already.
static inline const uint8_t *poly_absorb(struct poly *p, const uint8_t *in,
                                         const uint8_t *end) {
  for (; in < end; in += 16) {
    struct halves block = __builtin_expect(end - in >= 16, 1)
                              ? (struct halves){load64(in), load64(in + 8)}
                              : load_ragged(in, xom_pin(end - in));
    poly_block(p, block.low, block.high);
  }
  return in;
}

// The sum, fully reduced, plus `s`.
static inline quad poly_tag(struct poly p, quad s) {
  // h is below twice the modulus, and reaches it if h + 5 reaches 2^130.
  struct poly raised = p;
  poly_add(&raised, 5, 0, 0);
  poly_add(&p, 5 * xom_pin(raised.h2 >> 2), 0, 0);
  poly_add(&p, s[0], s[1], 0);
  return (quad){p.h0, p.h1};
}

#endif

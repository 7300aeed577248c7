// SPDX-License-Identifier: MIT
// GF(2^128), modulo x^128 + x^7 + x^2 + x + 1, on a 64-bit carry-less multiply.
// Every function works on each lane apart.

#ifndef XOM_CRYPTO_CARRYLESS_H
#define XOM_CRYPTO_CARRYLESS_H

#include "vector.h"

INLINE vec swap_halves(vec x) {
#define SWAPPED(lane) 2 * (lane) + 1, 2 * (lane)
  return (vec)__builtin_shufflevector((vec64)x, (vec64)x, EACH_LANE(SWAPPED));
}

INLINE vec low_half_up(vec x) {
#define RAISED(lane) 2 * VEC_BLOCKS + 2 * (lane), 2 * (lane)
  return (vec)__builtin_shufflevector((vec64)x, (vec64){0}, EACH_LANE(RAISED));
}

// Unreduced products: low + middle * x^64 + high * x^128. It starts as zeros.
struct ghash_sum {
  vec low, middle, high;
};

// With 16 registers there is room for only one product at a time.
INLINE vec add_term(vec sum, vec term) {
  return VEC_REGISTERS == 16 ? xom_pin_vector(sum ^ term) : sum ^ term;
}

INLINE void ghash_add_product(struct ghash_sum *sum, vec x, vec key) {
  sum->low = add_term(sum->low, vec_clmul(x, 0, key, 0));
  sum->middle = add_term(sum->middle, vec_clmul(x, 0, key, 1));
  sum->middle = add_term(sum->middle, vec_clmul(x, 1, key, 0));
  sum->high = add_term(sum->high, vec_clmul(x, 1, key, 1));
}

// GHASH numbers its bits from the top of the first byte. With the bytes
// reversed, a block is a polynomial in y = 1/x, modulo
// y^128 + y^127 + y^126 + y^121 + 1. That has no low terms but the 1, so a
// product is reduced from below, which divides it by y^128; the factor of y in
// ghash_key makes up the difference.
#define GHASH_MODULUS 0xc200000000000000

// To and from the order of the bytes in a message.
INLINE vec ghash_order(vec x) { return vec_reverse_bytes(x); }

// Takes H in ghash_order. The product of two keys is a key.
INLINE vec ghash_key(vec h) {
  vec64 carries = (vec64)h >> 63;
#define HIGH_HALF(lane) 2 * (lane) + 1, 2 * (lane) + 1
  vec64 overflow =
      -__builtin_shufflevector(carries, carries, EACH_LANE(HIGH_HALF));
  return (vec)((vec64)h << 1) ^ low_half_up((vec)carries) ^
         ((vec)overflow & vec_constant_here(1, GHASH_MODULUS));
}

INLINE vec ghash_reduce(struct ghash_sum sum) {
  vec modulus = vec_broadcast(block_of(xom_const64_here(GHASH_MODULUS), 0));
  vec middle =
      (sum.middle ^ swap_halves(sum.low)) ^ vec_clmul(sum.low, 0, modulus, 0);
  return (sum.high ^ swap_halves(middle)) ^ vec_clmul(middle, 0, modulus, 0);
}

// XTS numbers its bits as a little-endian integer does. This is x^128.
INLINE vec tweak_overflow(void) {
  return vec_broadcast((block)xom_const128(0x87, 0x87));
}

INLINE vec tweak_multiply(vec a, vec b) {
  struct ghash_sum product = {0};
  ghash_add_product(&product, a, b);
  vec middle = product.middle ^ vec_clmul(product.high, 1, tweak_overflow(), 1);
  return product.low ^ low_half_up(middle) ^
         vec_clmul(product.high ^ swap_halves(middle), 0, tweak_overflow(), 0);
}

INLINE vec tweak_carry(vec64 shifted, vec64 carries) {
  return (vec)shifted ^ low_half_up((vec)carries) ^
         vec_clmul((vec)carries, 1, tweak_overflow(), 1);
}

// Multiplies by x^blocks. Both halves of a lane hold its count, below 64.
INLINE vec tweak_advance_each(vec tweak, vec64 blocks) {
  return tweak_carry((vec64)tweak << blocks,
                     (vec64)tweak >> 1 >> (xom_const64_here(63) - blocks));
}

// The same for a constant from 1 to 63.
INLINE vec tweak_advance(vec tweak, int blocks) {
#if VEC_BLOCKS > 1
  // Four vectors on is a shift by whole bytes, which is cheaper.
  if (blocks == 4 * VEC_BLOCKS)
    return vec_bytes_up(tweak, VEC_BLOCKS / 2) ^
           vec_clmul(vec_bytes_down(tweak, BLOCK_SIZE - VEC_BLOCKS / 2), 0,
                     tweak_overflow(), 0);
#endif
  return tweak_carry((vec64)tweak << blocks, (vec64)tweak >> (64 - blocks));
}

#endif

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

// Products are Karatsuba's: three multiplications, of the low halves, the high
// halves and the sums of the halves.
INLINE vec sum_halves(vec x) { return x ^ swap_halves(x); }

// A value that is ready to multiply by.
struct factor {
  vec value;
  // Half `half` of this is the sum of the value's halves.
  vec sums;
  int half;
};

INLINE struct factor factor_of(vec value) {
  return (struct factor){value, sum_halves(value), 0};
}

// Makes two factors in three registers.
INLINE void factor_pair(struct factor pair[2], vec a, vec b) {
#define LOW_HALVES(lane) 2 * (lane), 2 * VEC_BLOCKS + 2 * (lane)
#define HIGH_HALVES(lane) 2 * (lane) + 1, 2 * VEC_BLOCKS + 2 * (lane) + 1
  vec sums = (vec)xom_pin_vector(
      __builtin_shufflevector((vec64)a, (vec64)b, EACH_LANE(LOW_HALVES)) ^
      __builtin_shufflevector((vec64)a, (vec64)b, EACH_LANE(HIGH_HALVES)));
  pair[0] = (struct factor){a, sums, 0};
  pair[1] = (struct factor){b, sums, 1};
}

// An unreduced sum of products. It starts as zeros.
struct products {
  vec low, of_sums, high;
};

// With 16 registers there is room for only one term at a time.
INLINE vec add_term(vec sum, vec term) {
  return VEC_REGISTERS == 16 ? xom_pin_vector(sum ^ term) : sum ^ term;
}

INLINE void products_add(struct products *sum, vec x, struct factor by) {
  sum->low = add_term(sum->low, vec_clmul(x, by.value, 0));
  sum->high = add_term(sum->high, vec_clmul(x, by.value, 1));
  x = sum_halves(x);
  sum->of_sums = add_term(sum->of_sums, vec_clmul(x, by.sums, by.half));
}

// The sum is low + middle * x^64 + high * x^128.
INLINE vec products_middle(struct products sum) {
  return (sum.low ^ sum.high) ^ sum.of_sums;
}

// GHASH numbers its bits from the top of the first byte. With the bytes
// reversed, a block is a polynomial in y = 1/x, modulo
// y^128 + y^127 + y^126 + y^121 + 1. That has no low terms but the 1, so a
// product is reduced from below, which divides it by y^128; the factor of y in
// ghash_key makes up the difference.
#define GHASH_MODULUS 0xc200000000000000

// To and from the order of the bytes in a message.
INLINE vec ghash_order(vec x) { return vec_reverse_bytes(x); }

// The block of two big-endian integers, in ghash_order.
INLINE block ghash_of_integers(uint64_t first, uint64_t second) {
  return block_of(second, first);
}

// Takes H in ghash_order. The product of two keys is a key.
INLINE vec ghash_key(vec h) {
  vec64 carries = (vec64)h >> 63;
#define HIGH_HALF(lane) 2 * (lane) + 1, 2 * (lane) + 1
  vec64 overflow =
      -__builtin_shufflevector(carries, carries, EACH_LANE(HIGH_HALF));
  return (vec)((vec64)h << 1) ^ low_half_up((vec)carries) ^
         ((vec)overflow & vec_constant_here(1, GHASH_MODULUS));
}

INLINE vec ghash_reduce(struct products sum) {
  vec modulus = (vec)((vec64){0} + xom_const64(GHASH_MODULUS));
  // The pins add first what is ready first.
  vec early = xom_pin_vector(sum_halves(sum.low) ^ sum.high);
  vec middle = add_term(early, sum.of_sums) ^ vec_clmul(sum.low, modulus, 0);
  return add_term(sum.high, swap_halves(middle)) ^
         vec_clmul(middle, modulus, 0);
}

// XTS numbers its bits as a little-endian integer does. This is x^128.
INLINE vec tweak_overflow(void) {
  return vec_broadcast((block)xom_const128(0x87, 0x87));
}

INLINE vec tweak_multiply(vec a, vec b) {
  struct products product = {0};
  products_add(&product, a, factor_of(b));
  vec middle =
      products_middle(product) ^ vec_clmul(product.high, tweak_overflow(), 1);
  return product.low ^ low_half_up(middle) ^
         vec_clmul(product.high ^ swap_halves(middle), tweak_overflow(), 0);
}

// Multiplies by x^blocks, for a constant from 1 to 63.
INLINE vec tweak_advance(vec tweak, int blocks) {
  if (blocks == 1) {
    typedef int32_t signed_vec __attribute__((vector_size(VEC_SIZE)));
#define TOP_WORDS(lane)                                                        \
  4 * (lane) + 3, 4 * (lane) + 3, 4 * (lane) + 1, 4 * (lane) + 1
    signed_vec tops =
        (signed_vec)__builtin_shufflevector(tweak, tweak, EACH_LANE(TOP_WORDS));
    return (vec)((vec64)tweak << 1) ^
           ((vec)(tops >> 31) & vec_broadcast((block)xom_const128(0x87, 1)));
  }
#if VEC_BLOCKS > 1
  // A shift by whole bytes is cheaper.
#define BY_BYTES(count)                                                        \
  if (blocks == 8 * (count))                                                   \
  return vec_bytes_up(tweak, count) ^                                          \
         vec_clmul(vec_bytes_down(tweak, BLOCK_SIZE - (count)),                \
                   tweak_overflow(), 0)
  BY_BYTES(1);
  BY_BYTES(2);
  BY_BYTES(3);
  BY_BYTES(4);
#endif
  vec carries = (vec)((vec64)tweak >> (64 - blocks));
  return (vec)((vec64)tweak << blocks) ^ low_half_up(carries) ^
         vec_clmul(carries, tweak_overflow(), 1);
}

// Multiplies each lane by x to the power of its number.
INLINE vec tweak_stagger(vec tweak) {
#if VEC_BLOCKS == 4
  __m512i numbers = _mm512_cvtepu8_epi64(
      _mm_cvtsi64_si128(xom_const64_here(0x0303020201010000)));
  vec carries = (vec)_mm512_srlv_epi64(
      (__m512i)tweak, _mm512_set1_epi64(xom_const64_here(64)) - numbers);
  return (vec)_mm512_sllv_epi64((__m512i)tweak, numbers) ^
         low_half_up(carries) ^ vec_clmul(carries, tweak_overflow(), 1);
#elif VEC_BLOCKS == 2
  return __builtin_shufflevector(tweak, tweak_advance(tweak, 1), 0, 1, 2, 3, 12,
                                 13, 14, 15);
#else
  return tweak;
#endif
}

#endif

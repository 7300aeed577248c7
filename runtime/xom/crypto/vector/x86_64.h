// SPDX-License-Identifier: MIT
// The vector layer on AES-NI and PCLMULQDQ, at 128, 256 or 512 bits.

#ifndef XOM_CRYPTO_VECTOR_X86_64_H
#define XOM_CRYPTO_VECTOR_X86_64_H

#include "vector.h"

#include <immintrin.h>

#if VEC_BLOCKS == 4
#define WIDE(name) _mm512_##name
typedef __m512i native_vec;
#elif VEC_BLOCKS == 2
#define WIDE(name) _mm256_##name
typedef __m256i native_vec;
#else
#define WIDE(name) _mm_##name
typedef __m128i native_vec;
#endif

#define AES_ROUND(type, native, intrinsic)                                     \
  INLINE type type##_aes_round(type x, type key, int round, int rounds,        \
                               bool decrypt) {                                 \
    if (round == 0)                                                            \
      return x ^ key;                                                          \
    if (round < rounds)                                                        \
      return (type)(decrypt ? intrinsic(aesdec)((native)x, (native)key)        \
                            : intrinsic(aesenc)((native)x, (native)key));      \
    return (type)(decrypt ? intrinsic(aesdeclast)((native)x, (native)key)      \
                          : intrinsic(aesenclast)((native)x, (native)key));    \
  }

#define BLOCK_AES(name) _mm_##name##_si128
#if VEC_BLOCKS == 1
#define VEC_AES BLOCK_AES
#else
#define VEC_AES(name) WIDE(name##_epi128)
#endif
AES_ROUND(block, __m128i, BLOCK_AES)
AES_ROUND(vec, native_vec, VEC_AES)

INLINE block aes_inverse_key(block key) {
  return (block)_mm_aesimc_si128((__m128i)key);
}

INLINE block aes_sub_bytes(block x) {
  return (block)_mm_aesenclast_si128((__m128i)x, _mm_setzero_si128());
}

// Within each lane.
INLINE vec vec_reverse_bytes(vec x) {
  block order = (block)xom_const128(0x08090a0b0c0d0e0f, 0x0001020304050607);
  return (vec)WIDE(shuffle_epi8)((native_vec)x,
                                 (native_vec)vec_broadcast(order));
}

enum { COUNTER_WORD = 0 };

INLINE vec counter_order(vec x) { return vec_reverse_bytes(x); }

#if VEC_BLOCKS == 1
#define CLMUL _mm_clmulepi64_si128
#else
#define CLMUL WIDE(clmulepi64_epi128)
#endif

// In each lane, the carry-less product of half `half` of `a` and of `b`.
INLINE vec vec_clmul(vec a, vec b, int half) {
  return (vec)(half ? CLMUL((native_vec)a, (native_vec)b, 0x11)
                    : CLMUL((native_vec)a, (native_vec)b, 0));
}

#if VEC_BLOCKS > 1
// Within each lane.
#define vec_bytes_up(x, count) ((vec)WIDE(bslli_epi128)((native_vec)(x), count))
#define vec_bytes_down(x, count)                                               \
  ((vec)WIDE(bsrli_epi128)((native_vec)(x), count))
#endif

#if VEC_BLOCKS == 4
#define VEC_HAS_MASKS

INLINE vec vec_load_masked(const uint8_t *from, size_t len) {
  return (vec)_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, len), from);
}

INLINE void vec_store_masked(uint8_t *to, vec x, size_t len) {
  _mm512_mask_storeu_epi8(to, _bzhi_u64(UINT64_MAX, len),
                          (__m512i)xom_declassify_vector(x));
}
#endif

#include "carryless.h"

#endif

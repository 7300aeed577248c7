// SPDX-License-Identifier: MIT
// The vector layer: what stubs need from a CPU, under one set of names.
//
// A `block` is 16 bytes. A `vec` is VEC_BLOCKS of them side by side, its lanes,
// and is as wide as the target features allow. Both take C's operators on
// 32-bit words. A function that stores declassifies what it stores.
//
// Each architecture's header supplies:
//   *_aes_round       step `round` of 0..`rounds`, which uses that round's key
//   aes_inverse_key   a middle round key, as decryption takes it
//   aes_sub_bytes     SubBytes, of a block whose four words are equal
//   counter_order     to and from the order in which adding to word
//                     COUNTER_WORD increments a big-endian counter
//   factor_*, products_add, ghash_*, tweak_*
//                     arithmetic in GF(2^128): see carryless.h

#ifndef XOM_CRYPTO_VECTOR_H
#define XOM_CRYPTO_VECTOR_H

#include <stdbool.h>
#include <xom/stub.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define MIN __builtin_elementwise_min
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#if defined(__AVX512BW__)
#define VEC_BLOCKS 4
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#elif defined(__AVX2__)
#define VEC_BLOCKS 2
#define EACH_LANE(f) f(0), f(1)
#else
#define VEC_BLOCKS 1
#define EACH_LANE(f) f(0)
#endif

// RISC-V's v0 is kept for masks.
#if defined(__x86_64__) && VEC_BLOCKS < 4
#define VEC_REGISTERS 16
#elif defined(__riscv)
#define VEC_REGISTERS 31
#else
#define VEC_REGISTERS 32
#endif

enum { BLOCK_SIZE = 16, VEC_SIZE = BLOCK_SIZE * VEC_BLOCKS };

typedef uint32_t block __attribute__((vector_size(BLOCK_SIZE)));
typedef uint64_t block64 __attribute__((vector_size(BLOCK_SIZE)));
typedef uint32_t vec __attribute__((vector_size(VEC_SIZE)));
typedef uint64_t vec64 __attribute__((vector_size(VEC_SIZE)));

// At any alignment.
#define LOAD(type, from)                                                       \
  __extension__({                                                              \
    type loaded;                                                               \
    __builtin_memcpy(&loaded, from, sizeof(type));                             \
    loaded;                                                                    \
  })
#define STORE(type, to, value)                                                 \
  __builtin_memcpy(to, &(struct { type stored; }){value}, sizeof(type))

INLINE block block_load(const void *from) { return LOAD(block, from); }
INLINE vec vec_load(const void *from) { return LOAD(vec, from); }

INLINE void block_store(void *to, block x) {
  STORE(block, to, xom_declassify_vector(x));
}

INLINE void vec_store(void *to, vec x) {
  STORE(vec, to, xom_declassify_vector(x));
}

INLINE block block_of(uint64_t low, uint64_t high) {
  return (block)(block64){low, high};
}

INLINE vec vec_broadcast(block x) {
#define WHOLE_BLOCK(lane) 0, 1, 2, 3
  return __builtin_shufflevector(x, x, EACH_LANE(WHOLE_BLOCK));
}

INLINE block vec_first(vec x) {
  return __builtin_shufflevector(x, x, 0, 1, 2, 3);
}

// The other lanes are zero.
INLINE vec vec_from_block(block x) {
#define ONLY_FIRST(lane) (lane) ? 2 : 0, (lane) ? 2 : 1
  return (vec)__builtin_shufflevector((block64)x, (block64){0},
                                      EACH_LANE(ONLY_FIRST));
}

// A public constant in every lane, built where it is written.
INLINE vec vec_constant_here(uint64_t low, uint64_t high) {
  return vec_broadcast((block)xom_const128_here(low, high));
}

#if defined(__x86_64__)
#include "x86_64.h"
#elif defined(__aarch64__)
#include "aarch64.h"
#else
#include "riscv64.h"
#endif

#include "lanes.h"

#endif

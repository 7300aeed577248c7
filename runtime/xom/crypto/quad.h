// SPDX-License-Identifier: MIT
// Sixteen bytes in registers, for the ChaCha and SHA stubs. On RISC-V, where
// these use no vector unit, that is two general registers.

#ifndef XOM_CRYPTO_QUAD_H
#define XOM_CRYPTO_QUAD_H

#include "tag.h"

#if defined(__riscv) && !defined(__riscv_vector)
#define QUAD_IN_WORDS
#endif

typedef xom_u64x2 quad;
typedef uint32_t quad_words __attribute__((vector_size(16)));
typedef uint8_t quad_bytes __attribute__((vector_size(16)));

static inline quad quad_load(const void *from) {
  quad value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

struct halves {
  uint64_t low, high;
};

// Fewer than 16 bytes, padded with zeros. Nothing past them is read.
static inline struct halves load_ragged(const uint8_t *from, size_t len) {
#ifndef __riscv
  if (len >= 8)
    return (struct halves){load64(from),
                           load64(from + len - 8) >> 8 >> 8 * (15 - len)};
#endif
  struct halves value = {0};
#pragma nounroll
  while (len) {
#ifdef __riscv
    value.high = value.high << 8 | value.low >> 56;
#endif
    value.low = value.low << 8 | from[--len];
  }
  return value;
}

#ifdef QUAD_IN_WORDS
#define QUAD_MARK(mark, value) ((quad){mark((value)[0]), mark((value)[1])})
#define quad_secret(offset)                                                    \
  ((quad){xom_secret64_here(offset), xom_secret64_here((offset) + 8)})
#define quad_constant(low, high)                                               \
  ((quad){xom_const64_here(low), xom_const64_here(high)})
#else
#define QUAD_MARK(mark, value) mark##_vector(value)
#define quad_secret xom_secret128_here
#define quad_constant xom_const128_here
#endif

// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared here.
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// Two words as a half of a quad.
#define PAIR(first, second) ((uint64_t)(second) << 32 | (first))

static inline quad quad_pin(quad value) { return QUAD_MARK(xom_pin, value); }

static inline quad quad_classify(quad value) {
  return QUAD_MARK(xom_classify, value);
}

static inline void quad_store_declassified(void *to, quad value) {
  value = QUAD_MARK(xom_declassify, value);
  __builtin_memcpy(to, &value, sizeof value);
}

#endif

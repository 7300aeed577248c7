// SPDX-License-Identifier: MIT
// SHA-256 by the x86 SHA extensions or their Armv8 equivalent. See rounds.h.

#define UNROLL_ROUNDS 1

#ifdef __SHA__
#include <immintrin.h>

#define PICK(a, b, ...)                                                        \
  (quad) __builtin_shufflevector((quad_words)(a), (quad_words)(b), __VA_ARGS__)

// From the lowest lane up, the instructions want f e b a, and h g d c.
static inline struct state state_from_words(quad abcd, quad efgh) {
  return (struct state){
      {PICK(abcd, efgh, 5, 4, 1, 0), PICK(abcd, efgh, 7, 6, 3, 2)}};
}

static inline quad state_to_words(struct state state, int half) {
  return half == 0 ? PICK(state.half[0], state.half[1], 3, 2, 7, 6)
                   : PICK(state.half[0], state.half[1], 1, 0, 5, 4);
}

static inline struct state four_rounds(struct state state, quad words) {
  quad middle = _mm_sha256rnds2_epu32(state.half[1], state.half[0], words);
  quad last = _mm_sha256rnds2_epu32(state.half[0], middle,
                                    _mm_shuffle_epi32(words, 0x0e));
  return (struct state){{quad_pin(last), middle}};
}

static inline quad next_words(const quad block[4]) {
  // Left to itself, the compiler makes two slower shuffles of this one.
  quad middle = block[3];
  __asm__("palignr $4, %1, %0" : "+x"(middle) : "x"(block[2]));
  quad sum = add_words(_mm_sha256msg1_epu32(block[0], block[1]), middle);
  return quad_pin(_mm_sha256msg2_epu32(sum, block[3]));
}

#else
#include <arm_neon.h>

static inline struct state state_from_words(quad abcd, quad efgh) {
  return (struct state){{abcd, efgh}};
}

static inline quad state_to_words(struct state state, int half) {
  return state.half[half];
}

static inline struct state four_rounds(struct state state, quad words) {
  uint32x4_t abcd = (uint32x4_t)state.half[0], efgh = (uint32x4_t)state.half[1];
  return (struct state){{(quad)vsha256hq_u32(abcd, efgh, (uint32x4_t)words),
                         (quad)vsha256h2q_u32(efgh, abcd, (uint32x4_t)words)}};
}

static inline quad next_words(const quad block[4]) {
  return (quad)vsha256su1q_u32(
      vsha256su0q_u32((uint32x4_t)block[0], (uint32x4_t)block[1]),
      (uint32x4_t)block[2], (uint32x4_t)block[3]);
}
#endif

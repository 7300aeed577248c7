// SPDX-License-Identifier: MIT
// SHA-256 by the x86 SHA extensions, Armv8's, or RISC-V's Zvknha. See rounds.h.

#define UNROLL_ROUNDS 1

typedef struct state working;

static inline working begin_rounds(struct state state) { return state; }
static inline struct state end_rounds(working state) { return state; }

#if defined(__x86_64__)
#include <immintrin.h>

static inline working four_rounds(working state, quad words) {
  quad middle = _mm_sha256rnds2_epu32(state.half[1], state.half[0], words);
  quad last = _mm_sha256rnds2_epu32(state.half[0], middle,
                                    _mm_shuffle_epi32(words, 0x0e));
  return (working){{quad_pin(last), middle}};
}

static inline quad next_words(const quad block[4]) {
  // Left to itself, the compiler makes two slower shuffles of this one.
  quad middle = block[3];
  __asm__("palignr $4, %1, %0" : "+x"(middle) : "x"(block[2]));
  quad sum = add_words(_mm_sha256msg1_epu32(block[0], block[1]), middle);
  return quad_pin(_mm_sha256msg2_epu32(sum, block[3]));
}

#elif defined(__riscv)
// Named as in vector/riscv64.h.
#define INTRINSIC(name)                                                        \
  __attribute__((riscv_vls_cc(128), const)) quad_words name(                   \
      quad_words, quad_words, quad_words, long,                                \
      long) __asm__("llvm.riscv." #name ".nxv2i32.nxv2i32.i64")
INTRINSIC(vsha2cl);
INTRINSIC(vsha2ch);
INTRINSIC(vsha2ms);
#define APPLY(name, a, b, c)                                                   \
  (quad) name((quad_words)(a), (quad_words)(b), (quad_words)(c), 4, 1)

static inline working four_rounds(working state, quad words) {
  quad middle = APPLY(vsha2cl, state.half[1], state.half[0], words);
  return (working){{APPLY(vsha2ch, state.half[0], middle, words), middle}};
}

static inline quad next_words(const quad block[4]) {
  return APPLY(vsha2ms, block[0], PICK_WORDS(block[2], block[1], 4, 1, 2, 3),
               block[3]);
}

#else
#include <arm_neon.h>

static inline working four_rounds(working state, quad words) {
  uint32x4_t abcd = (uint32x4_t)state.half[0], efgh = (uint32x4_t)state.half[1];
  return (working){{(quad)vsha256hq_u32(abcd, efgh, (uint32x4_t)words),
                    (quad)vsha256h2q_u32(efgh, abcd, (uint32x4_t)words)}};
}

static inline quad next_words(const quad block[4]) {
  return (quad)vsha256su1q_u32(
      vsha256su0q_u32((uint32x4_t)block[0], (uint32x4_t)block[1]),
      (uint32x4_t)block[2], (uint32x4_t)block[3]);
}
#endif

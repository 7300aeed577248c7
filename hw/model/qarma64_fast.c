/* SPDX-License-Identifier: MIT */
/*
 * QARMA-64 with sigma2 and 7 rounds, which a guest runs twice for each function
 * call. With one cell in each byte of a vector, a single SSSE3 shuffle does a
 * whole substitution or permutation.
 */
#include "qarma64_parts.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define HAVE_SSSE3_PATH
#include <tmmintrin.h>

#define SSSE3 __attribute__((target("ssse3")))
#define SSSE3_INLINE SSSE3 __attribute__((always_inline)) static inline

/* The table that maps each cell to itself, and the permutation that moves none.
 */
#define IDENTITY UINT64_C(0x0123456789abcdef)

/* For constants only: the compiler folds this into one vector load. */
#define ROW(w, shift)                                                          \
  (char)((w) >> ((shift) + 12) & 0xf), (char)((w) >> ((shift) + 8) & 0xf),     \
      (char)((w) >> ((shift) + 4) & 0xf), (char)((w) >> (shift) & 0xf)
SSSE3_INLINE __m128i constant(uint64_t w) {
  return _mm_setr_epi8(ROW(w, 48), ROW(w, 32), ROW(w, 16), ROW(w, 0));
}

SSSE3_INLINE __m128i spread(uint64_t word) {
  __m128i bytes = _mm_cvtsi64_si128((long long)__builtin_bswap64(word));
  return _mm_unpacklo_epi8(_mm_srli_epi16(bytes, 4), bytes) &
         _mm_set1_epi8(0xf);
}

SSSE3_INLINE uint64_t gather(__m128i cells) {
  __m128i pairs = _mm_maddubs_epi16(cells, _mm_set1_epi16(0x0110));
  return __builtin_bswap64(
      (uint64_t)_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)));
}

SSSE3_INLINE __m128i substitute(__m128i cells, uint64_t table) {
  return _mm_shuffle_epi8(constant(table), cells);
}

SSSE3_INLINE __m128i permute(__m128i cells, uint64_t order) {
  return _mm_shuffle_epi8(cells, constant(order));
}

/* MixColumns adds up the cells that lie 1, 2 and 3 rows further down. Folding a
 * permutation into those three moves makes it free. */
SSSE3_INLINE __m128i mix(__m128i cells, uint64_t down1, uint64_t down2,
                         uint64_t down3) {
  __m128i once = substitute(cells, qarma64_rotate_cells(IDENTITY, 1));
  __m128i twice = substitute(cells, qarma64_rotate_cells(IDENTITY, 2));
  return permute(once, down1) ^ permute(twice, down2) ^ permute(once, down3);
}

SSSE3_INLINE __m128i diffuse(__m128i cells) {
  return mix(cells, qarma64_rotate_left(QARMA64_TAU, 16),
             qarma64_rotate_left(QARMA64_TAU, 32),
             qarma64_rotate_left(QARMA64_TAU, 48));
}

/* Adds 4 * rows to each cell number, modulo 16. */
static inline uint64_t rows_down(uint64_t order, unsigned rows) {
  uint64_t low_two_bits = QARMA64_EACH_CELL * 3;
  uint64_t row = (order >> 2 & low_two_bits) + QARMA64_EACH_CELL * rows;
  return (row & low_two_bits) << 2 | (order & low_two_bits);
}

SSSE3_INLINE __m128i undiffuse(__m128i cells) {
  return mix(cells, rows_down(QARMA64_TAU_INVERSE, 1),
             rows_down(QARMA64_TAU_INVERSE, 2),
             rows_down(QARMA64_TAU_INVERSE, 3));
}

SSSE3_INLINE __m128i next_tweak(__m128i tweak) {
  tweak = permute(tweak, QARMA64_TWEAK_SHUFFLE);
  __m128i change = substitute(tweak, qarma64_step_cells(IDENTITY) ^ IDENTITY);
  return tweak ^ (change & constant(QARMA64_LFSR_CELLS));
}

/* The same steps as qarma64(). */
SSSE3 static uint64_t run_ssse3(enum qarma64_direction direction,
                                struct qarma64_key key, uint64_t first_tweak,
                                uint64_t block) {
  struct qarma64_schedule keys = qarma64_expand_key(direction, key);
  const uint64_t forward = qarma64_sboxes[QARMA64_SIGMA2].forward;
  const uint64_t inverse = qarma64_sboxes[QARMA64_SIGMA2].inverse;
  __m128i round_tweaks[QARMA64_MAX_ROUNDS];
  __m128i tweak = spread(first_tweak);

  __m128i core_key = spread(keys.forward);
  __m128i state = spread(block ^ keys.whiten_in);
#pragma GCC unroll 7
  for (int i = 0; i < QARMA64_MAX_ROUNDS; i++) {
    round_tweaks[i] = tweak ^ constant(qarma64_round_constants[i]);
    tweak = next_tweak(tweak);
    state ^= core_key ^ round_tweaks[i];
    state = substitute(i ? diffuse(state) : state, forward);
  }

  state ^= spread(keys.whiten_out) ^ tweak;
  state = diffuse(substitute(diffuse(state), forward)) ^ spread(keys.reflector);
  state = undiffuse(substitute(permute(state, QARMA64_TAU_INVERSE), inverse));
  state ^= spread(keys.whiten_in) ^ tweak;

  core_key = spread(keys.backward);
#pragma GCC unroll 7
  for (int i = QARMA64_MAX_ROUNDS - 1; i >= 0; i--) {
    state = substitute(state, inverse);
    state = (i ? undiffuse(state) : state) ^ (core_key ^ round_tweaks[i]);
  }
  return gather(state) ^ keys.whiten_out;
}
#endif

uint64_t qarma64_sigma2_r7(enum qarma64_direction direction,
                           struct qarma64_key key, uint64_t tweak,
                           uint64_t block) {
#ifdef HAVE_SSSE3_PATH
  if (__builtin_cpu_supports("ssse3"))
    return run_ssse3(direction, key, tweak, block);
#endif
  return qarma64(QARMA64_SIGMA2, QARMA64_MAX_ROUNDS, direction, key, tweak,
                 block);
}

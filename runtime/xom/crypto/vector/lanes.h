// SPDX-License-Identifier: MIT
// The part of the vector layer that crosses lanes, or takes part of a vector.
// Nothing here touches a byte past `len`.

#ifndef XOM_CRYPTO_LANES_H
#define XOM_CRYPTO_LANES_H

#include "vector.h"

// Each lane holds its number in byte `byte`, and zero in the others.
INLINE vec vec_lane_number_at(int byte) {
#if VEC_BLOCKS == 1
  (void)byte;
  return (vec){0};
#else
  // Widened from a byte for each half, as a whole constant takes far more code.
  uint64_t numbers = VEC_BLOCKS == 4 ? 0x0003000200010000 : 0x00010000;
  __m128i bytes = _mm_cvtsi64_si128(xom_const64_here(numbers << byte / 8 * 8));
  return (vec)((vec64)WIDE(cvtepu8_epi64)(bytes) << byte % 8 * 8);
#endif
}

// Lanes past `count` are unspecified.
INLINE vec vec_of_lanes(const block *lanes, int count) {
#define LANE(lane) lanes[MIN(lane, count - 1)]
#define JOIN(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7)
#if VEC_BLOCKS == 4
  return __builtin_shufflevector(JOIN(LANE(0), LANE(1)), JOIN(LANE(2), LANE(3)),
                                 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
                                 14, 15);
#elif VEC_BLOCKS == 2
  return count > 1 ? JOIN(LANE(0), LANE(1)) : vec_from_block(LANE(0));
#else
  return LANE(0);
#endif
}

INLINE block vec_lane(vec x, int lane) {
  return block_of(((vec64)x)[2 * lane], ((vec64)x)[2 * lane + 1]);
}

// Moves each lane up by one, and puts `first` below them.
INLINE vec vec_push_lane(vec x, block first) {
  // Pinned, or this becomes a shuffle by a table, which takes long to build.
  vec64 below = (vec64)xom_pin_vector(vec_broadcast(first));
#define PUSHED(lane)                                                           \
  2 * (VEC_BLOCKS - 1 + (lane)), 2 * (VEC_BLOCKS - 1 + (lane)) + 1
  return (vec)__builtin_shufflevector(below, (vec64)x, EACH_LANE(PUSHED));
}

// These three build key material where they are written.
INLINE block block_secret_here(size_t offset) {
  return (block)xom_secret128_here(offset);
}

// One block, in every lane.
INLINE vec vec_repeat_secret_here(size_t offset) {
#if VEC_BLOCKS == 4
  __m512i low = _mm512_set1_epi64(xom_secret64_here(offset));
  return (vec)_mm512_mask_set1_epi64(xom_pin_vector(low), xom_const64(0xaa),
                                     xom_secret64_here(offset + 8));
#else
  return vec_broadcast(block_secret_here(offset));
#endif
}

INLINE vec vec_secret_here(size_t offset) {
  block lanes[VEC_BLOCKS];
  UNROLL for (int i = 0; i < VEC_BLOCKS; i++) {
    lanes[i] = block_secret_here(offset + i * BLOCK_SIZE);
  }
  return vec_of_lanes(lanes, VEC_BLOCKS);
}

#if VEC_BLOCKS > 1
// One lane in all, made where it is written and not kept.
INLINE vec vec_spread_here(vec x, int lane) {
  vec spread;
  __asm__ volatile(
#if VEC_BLOCKS == 4
      "vshufi32x4 %2, %1, %1, %0"
#else
      "vperm2i128 %2, %1, %1, %0"
#endif
      : "=v"(spread)
      : "v"(x), "i"(lane * (VEC_BLOCKS == 4 ? 0x55 : 0x11)));
  return spread;
}
#endif

// The exclusive or of the lanes.
INLINE block vec_fold(vec x) {
#if VEC_BLOCKS == 4
  __m256i half = _mm512_castsi512_si256((__m512i)x) ^
                 _mm512_extracti64x4_epi64((__m512i)x, 1);
  return (block)(_mm256_castsi256_si128(half) ^
                 _mm256_extracti128_si256(half, 1));
#elif VEC_BLOCKS == 2
  return vec_first(x) ^ (block)_mm256_extracti128_si256((__m256i)x, 1);
#else
  return x;
#endif
}

// Moves the first `blocks` lanes to the end. The others must be zero.
INLINE vec vec_align_to_end(vec x, size_t blocks) {
#if VEC_BLOCKS == 4
  return (vec)_mm512_maskz_expand_epi64(0xff00 >> 2 * blocks, (__m512i)x);
#elif VEC_BLOCKS == 2
  if (blocks == 1)
    x = xom_pin_vector(__builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3));
  return x;
#else
  (void)blocks;
  return x;
#endif
}

#ifndef VEC_HAS_MASKS

// It reads in the pieces that block_xor_partial writes, so that stores forward.
INLINE block block_load_partial(const uint8_t *from, size_t len) {
  uint64_t rest = 0;
  if (len & 1)
    rest = from[len - 1];
  if (len & 2)
    rest = rest << 16 | LOAD(uint16_t, from + (len & 12));
  if (len & 4)
    rest = rest << 32 | LOAD(uint32_t, from + (len & 8));
  return len & 8 ? block_of(LOAD(uint64_t, from), rest) : block_of(rest, 0);
}

INLINE void block_xor_partial(uint8_t *out, const uint8_t *in, block x,
                              size_t len) {
#define XOR_PIECE(type, offset)                                                \
  STORE(type, out + (offset),                                                  \
        xom_declassify((type)(rest ^ LOAD(type, in + (offset)))))
  uint64_t rest = ((block64)x)[0];
  if (len & 8) {
    XOR_PIECE(uint64_t, 0);
    rest = ((block64)x)[1];
  }
  if (len & 4) {
    XOR_PIECE(uint32_t, len & 8);
    rest >>= 32;
  }
  if (len & 2) {
    XOR_PIECE(uint16_t, len & 12);
    rest >>= 16;
  }
  if (len & 1)
    XOR_PIECE(uint8_t, len & 14);
}

#endif

// Loads `len` < VEC_SIZE bytes. The rest are zero.
INLINE vec vec_load_partial(const uint8_t *from, size_t len) {
#ifdef VEC_HAS_MASKS
  return vec_load_masked(from, len);
#else
  size_t whole = len & (VEC_SIZE - BLOCK_SIZE);
  block rest = block_load_partial(from + whole, len % BLOCK_SIZE);
#if VEC_BLOCKS == 2
  if (whole)
    return __builtin_shufflevector(block_load(from), rest, 0, 1, 2, 3, 4, 5, 6,
                                   7);
#endif
  return vec_from_block(rest);
#endif
}

// out = in ^ x, for `len` < VEC_SIZE bytes.
INLINE void vec_xor_partial(uint8_t *out, const uint8_t *in, vec x,
                            size_t len) {
#ifdef VEC_HAS_MASKS
  vec_store_masked(out, x ^ vec_load_masked(in, len), len);
#else
  block rest = vec_first(x);
#if VEC_BLOCKS == 2
  if (len >= BLOCK_SIZE) {
    block_store(out, rest ^ block_load(in));
    rest = __builtin_shufflevector(x, x, 4, 5, 6, 7);
    in += BLOCK_SIZE;
    out += BLOCK_SIZE;
  }
  if (len % BLOCK_SIZE)
#endif
    block_xor_partial(out, in, rest, len);
#endif
}

// These two take `len` bytes or a vector, whichever is less. `len` is a
// multiple of BLOCK_SIZE, and not zero.
INLINE vec vec_load_blocks(const uint8_t *from, size_t len) {
#if VEC_BLOCKS == 4
  return vec_load_masked(from, len < VEC_SIZE ? len : VEC_SIZE);
#else
  return VEC_BLOCKS == 2 && len < VEC_SIZE ? vec_from_block(block_load(from))
                                           : vec_load(from);
#endif
}

INLINE void vec_store_blocks(uint8_t *to, vec x, size_t len) {
#if VEC_BLOCKS == 4
  vec_store_masked(to, x, len < VEC_SIZE ? len : VEC_SIZE);
#else
  if (VEC_BLOCKS == 2 && len < VEC_SIZE)
    block_store(to, vec_first(x));
  else
    vec_store(to, x);
#endif
}

#endif

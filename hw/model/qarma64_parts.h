/* SPDX-License-Identifier: MIT */
/*
 * The constants and key schedule that both implementations of QARMA-64 share.
 *
 * A block is 16 four-bit cells, four to a row, with cell 0 in the top bits.
 * Tables are packed the same way, so their hex digits read from left to right.
 */
#ifndef REGVAULT_QARMA64_PARTS_H
#define REGVAULT_QARMA64_PARTS_H

#include "qarma64.h"

/* Permutations: output cell i is the input cell that digit i names. */
#define QARMA64_TAU UINT64_C(0x0b6da1c75e38f492)
#define QARMA64_TAU_INVERSE UINT64_C(0x05fad827be41639c)
#define QARMA64_TWEAK_SHUFFLE UINT64_C(0x65ef01237cd489ab)

/* The tweak cells that go through the LFSR after each shuffle. */
#define QARMA64_LFSR_CELLS UINT64_C(0xff0ff000f00f0f00)

#define QARMA64_ALPHA UINT64_C(0xc0ac29b7c97c50dd)
#define QARMA64_EACH_CELL UINT64_C(0x1111111111111111)

static const struct {
  uint64_t forward, inverse;
} qarma64_sboxes[] = {
    [QARMA64_SIGMA0] = {0x0e2a9f8b6437dc15, 0x0e2a9f8b6437dc15},
    [QARMA64_SIGMA1] = {0xade6f735980cb124, 0xade6f735980cb124},
    [QARMA64_SIGMA2] = {0xb68fc09e3745d21a, 0x5ed8ab1926f04c73},
};

static const uint64_t qarma64_round_constants[QARMA64_MAX_ROUNDS] = {
    0x0000000000000000, 0x13198a2e03707344, 0xa4093822299f31d0,
    0x082efa98ec4e6c89, 0x452821e638d01377, 0xbe5466cf34e90c6c,
    0x3f84d5b5b5470917,
};

static inline uint64_t qarma64_rotate_left(uint64_t word, unsigned bits) {
  return word << bits | word >> (64 - bits);
}

static inline uint64_t qarma64_rotate_cells(uint64_t cells, unsigned bits) {
  uint64_t wrapped = QARMA64_EACH_CELL * ((1U << bits) - 1);
  return (cells << bits & ~wrapped) | (cells >> (4 - bits) & wrapped);
}

/* Each cell (b3, b2, b1, b0) becomes (b0 ^ b1, b3, b2, b1). */
static inline uint64_t qarma64_step_cells(uint64_t cells) {
  uint64_t feedback = (cells ^ cells >> 1) & QARMA64_EACH_CELL;
  return feedback << 3 | (cells >> 1 & QARMA64_EACH_CELL * 7);
}

/* Multiplies by circ(0, r, r^2, r), r being a cell rotation. Its own inverse.
 */
static inline uint64_t qarma64_mix_columns(uint64_t cells) {
  uint64_t once = qarma64_rotate_cells(cells, 1);
  uint64_t twice = qarma64_rotate_cells(cells, 2);
  return qarma64_rotate_left(once, 16) ^ qarma64_rotate_left(twice, 32) ^
         qarma64_rotate_left(once, 48);
}

/* Decryption is the same circuit as encryption under a different schedule. */
struct qarma64_schedule {
  uint64_t whiten_in, whiten_out;
  uint64_t forward, reflector, backward;
};

static inline struct qarma64_schedule
qarma64_expand_key(enum qarma64_direction direction, struct qarma64_key key) {
  uint64_t w1 = qarma64_rotate_left(key.w0, 63) ^ key.w0 >> 63;
  uint64_t mirrored = key.k0 ^ QARMA64_ALPHA;
  if (direction == QARMA64_ENCRYPT)
    return (struct qarma64_schedule){key.w0, w1, key.k0, key.k0, mirrored};
  return (struct qarma64_schedule){w1, key.w0, mirrored,
                                   qarma64_mix_columns(key.k0), key.k0};
}

#endif

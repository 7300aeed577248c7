// SPDX-License-Identifier: MIT
// ChaCha20's rounds on a batch of blocks. A register holds the same row of
// LANES blocks; four registers are a set. One set leaves the CPU waiting on
// itself, so a batch has as many as fit without a spill.

#ifndef XOM_CRYPTO_CHACHA_ROWS_H
#define XOM_CRYPTO_CHACHA_ROWS_H

#include "quad.h"

#if defined(__AVX2__)
#define LANES 2
#define SETS 3
#elif defined(__aarch64__)
#include <arm_neon.h>
#define LANES 1
#define SETS 4
#else
#define LANES 1
#define SETS 3
#endif

enum { BATCH = LANES * SETS };

typedef uint32_t row __attribute__((vector_size(16 * LANES)));
typedef uint8_t row_bytes __attribute__((vector_size(16 * LANES)));

// A list of X(lane, ...) for every lane.
#if LANES == 1
#define EACH_LANE(X, ...) X(0, __VA_ARGS__)
#else
#define EACH_LANE(X, ...) X(0, __VA_ARGS__), X(1, __VA_ARGS__)
#endif

// Indices for __builtin_shufflevector.
#define TURNED(first, by)                                                      \
  (first) + (by) % 4, (first) + ((by) + 1) % 4, (first) + ((by) + 2) % 4,      \
      (first) + ((by) + 3) % 4
#define TURNED_WORDS(lane, by) TURNED(4 * (lane), by)
#define TURNED_BYTES(lane, by)                                                 \
  TURNED(16 * (lane), by), TURNED(16 * (lane) + 4, by),                        \
      TURNED(16 * (lane) + 8, by), TURNED(16 * (lane) + 12, by)
#define LANE_AFTER(lane, unused) TURNED(4 * (lane) + 4, 0)
#define FIRST_LANE(lane, unused) TURNED(0, 0)

#define turn_words(x, by)                                                      \
  __builtin_shufflevector(x, x, EACH_LANE(TURNED_WORDS, by))
#define turn_bytes(x, by)                                                      \
  (row) __builtin_shufflevector((row_bytes)(x), (row_bytes)(x),                \
                                EACH_LANE(TURNED_BYTES, by))

#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

static inline row pin_row(row x) {
#ifdef QUAD_IN_WORDS
  return x;
#else
  return xom_pin_vector(x);
#endif
}

static inline row repeat(quad q) {
  return __builtin_shufflevector((quad_words)q, (quad_words)q,
                                 EACH_LANE(FIRST_LANE, ));
}

static inline quad first_lane(row x) {
  return (quad)__builtin_shufflevector(x, x, 0, 1, 2, 3);
}

// Lane by lane, since each was just stored alone.
static inline row gather(const quad lanes[LANES]) {
#if LANES == 1
  return (row)lanes[0];
#else
  return __builtin_shufflevector((quad_words)quad_pin(lanes[0]),
                                 (quad_words)lanes[1], 0, 1, 2, 3, 4, 5, 6, 7);
#endif
}

static inline row rotate(row x, int bits) {
#ifndef __riscv
  if (bits == 16)
    return turn_bytes(x, 2);
  if (bits == 8)
    return turn_bytes(x, 3);
#endif
#ifdef __aarch64__
  return bits == 12 ? vsriq_n_u32(x << 12, x, 20) : vsriq_n_u32(x << 7, x, 25);
#else
  return x << bits | x >> (32 - bits);
#endif
}

enum { A, B, C, D };

static inline void mix(row x[SETS][4], int sum, int addend, int rotated,
                       int bits) {
  EACH(set, SETS) {
    x[set][sum] += x[set][addend];
    x[set][rotated] = pin_row(rotate(x[set][rotated] ^ x[set][sum], bits));
  }
}

static inline void half_round(row x[SETS][4], int second) {
  mix(x, A, B, D, second ? 8 : 16);
  mix(x, C, D, B, second ? 7 : 12);
}

// Makes the diagonals columns, or undoes that. Row B stays, as it is the last
// to be computed and the first to be needed.
static inline void turn(row x[SETS][4], int back) {
  EACH(set, SETS) {
    row *r = x[set];
    r[A] = pin_row(back ? turn_words(r[A], 1) : turn_words(r[A], 3));
    r[D] = pin_row(turn_words(r[D], 2));
    r[C] = pin_row(back ? turn_words(r[C], 3) : turn_words(r[C], 1));
  }
}

// Row A, B or C of a block before the rounds.
static inline row fixed_row(int index) {
  // "expand 32-byte k"
  return repeat(index == A
                    ? quad_constant(0x3320646e61707865, 0x6b20657479622d32)
                : index == B ? quad_secret(0)
                             : quad_secret(16));
}

// `inputs` has each block's row D: its counter and nonce.
static inline void begin_batch(row x[SETS][4], const quad inputs[BATCH]) {
  EACH(index, 3) {
    row value = fixed_row(index);
    EACH(set, SETS) x[set][index] = value;
  }
  EACH(set, SETS) x[set][D] = gather(inputs + set * LANES);
}

static inline void end_batch(row x[SETS][4], const quad inputs[BATCH]) {
  EACH(index, 3) {
    row value = fixed_row(index);
    EACH(set, SETS) x[set][index] = pin_row(x[set][index] + value);
  }
  EACH(set, SETS) x[set][D] = pin_row(x[set][D] + gather(inputs + set * LANES));
}

// Drops the first block, and moves every other one up.
static inline void shift_batch(row x[SETS][4]) {
  EACH(set, SETS) EACH(index, 4) {
    row following = x[set + 1 < SETS ? set + 1 : set][index];
    x[set][index] = pin_row(__builtin_shufflevector(x[set][index], following,
                                                    EACH_LANE(LANE_AFTER, )));
  }
}

// LANES quads of one set's key stream, in order from quad `part * LANES`.
static inline row key_stream(const row set[4], int part) {
#if LANES == 1
  return set[part];
#else
  row a = set[part % 2 * 2], b = set[part % 2 * 2 + 1];
  return part < 2 ? __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11)
                  : __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15);
#endif
}

#endif

// SPDX-License-Identifier: MIT
// ChaCha20's rounds on a batch of blocks. A register holds the same row of
// LANES blocks; four registers are a set. One set leaves the CPU waiting on
// itself, so a batch has as many as fit without a spill.

#ifndef XOM_CRYPTO_CHACHA_ROWS_H
#define XOM_CRYPTO_CHACHA_ROWS_H

#include "../quad.h"

#ifdef __aarch64__
#include <arm_neon.h>
#elif defined(__AVX512F__)
#include <immintrin.h>
#endif

// EACH_LANE is a list of X(lane, ...) for every lane.
#if defined(__AVX512F__)
#define LANES 4
#define EACH_LANE(X, ...)                                                      \
  X(0, __VA_ARGS__), X(1, __VA_ARGS__), X(2, __VA_ARGS__), X(3, __VA_ARGS__)
#elif defined(__AVX2__)
#define LANES 2
#define EACH_LANE(X, ...) X(0, __VA_ARGS__), X(1, __VA_ARGS__)
#else
#define LANES 1
#define EACH_LANE(X, ...) X(0, __VA_ARGS__)
#endif

#if defined(__aarch64__)
#define SETS 4
#else
#define SETS 3
#endif

enum { BATCH = LANES * SETS, ROWS_IN_BLOCK = 4 / LANES };

typedef uint32_t row __attribute__((vector_size(16 * LANES)));
typedef uint64_t row64 __attribute__((vector_size(16 * LANES)));
typedef uint8_t row_bytes __attribute__((vector_size(16 * LANES)));

// Indices for __builtin_shufflevector.
#define TURNED(first, by)                                                      \
  (first) + (by) % 4, (first) + ((by) + 1) % 4, (first) + ((by) + 2) % 4,      \
      (first) + ((by) + 3) % 4
#define TURNED_WORDS(lane, by) TURNED(4 * (lane), by)
#define TURNED_BYTES(lane, by)                                                 \
  TURNED(16 * (lane), by), TURNED(16 * (lane) + 4, by),                        \
      TURNED(16 * (lane) + 8, by), TURNED(16 * (lane) + 12, by)
#define LANE(lane) TURNED_WORDS(lane, 0)
#define FIRST_LANE(lane, unused) LANE(0)
#define COUNTER(lane, step) (lane) * (step), 0, 0, 0

#define turn_words(x, by)                                                      \
  __builtin_shufflevector(x, x, EACH_LANE(TURNED_WORDS, by))
#define turn_bytes(x, by)                                                      \
  (row) __builtin_shufflevector((row_bytes)(x), (row_bytes)(x),                \
                                EACH_LANE(TURNED_BYTES, by))

static inline row pin_row(row x) { return xom_pin_vector(x); }

static inline row repeat(quad q) {
  return __builtin_shufflevector((quad_words)q, (quad_words)q,
                                 EACH_LANE(FIRST_LANE, ));
}

static inline quad get_lane(row x, int lane) {
  return (quad){((row64)x)[2 * lane], ((row64)x)[2 * lane + 1]};
}

static inline row with_lane(row x, int lane, quad value) {
  row64 halves = (row64)x;
  EACH(i, 2) halves[2 * lane + i] = value[i];
  return (row)halves;
}

static inline row rotate(row x, int bits) {
#if !defined(__riscv) && LANES < 4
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

static inline void mix(row x[][4], int sets, int sum, int addend, int rotated,
                       int bits) {
  EACH(set, sets) {
    x[set][sum] += x[set][addend];
    x[set][rotated] = pin_row(rotate(x[set][rotated] ^ x[set][sum], bits));
  }
}

// One of the four parts of a double round, on the first `sets` sets.
static inline void half_round(row x[][4], int sets, int part) {
  mix(x, sets, A, B, D, part % 2 ? 8 : 16);
  mix(x, sets, C, D, B, part % 2 ? 7 : 12);
  if (part % 2 == 0)
    return;
  // Makes the diagonals columns, or undoes that. Row B stays, as it is the last
  // to be computed and the first to be needed.
  EACH(set, sets) {
    row *r = x[set];
    r[A] = pin_row(part == 3 ? turn_words(r[A], 1) : turn_words(r[A], 3));
    r[D] = pin_row(turn_words(r[D], 2));
    r[C] = pin_row(part == 3 ? turn_words(r[C], 3) : turn_words(r[C], 1));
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

// `inputs` has row D of each set: the counters and nonces.
static inline void begin_batch(row x[SETS][4], const row inputs[SETS]) {
  EACH(index, 3) {
    row value = fixed_row(index);
    EACH(set, SETS) x[set][index] = value;
  }
  EACH(set, SETS) x[set][D] = inputs[set];
}

static inline void end_batch(row x[SETS][4], const row inputs[SETS]) {
  EACH(index, 3) {
    row value = fixed_row(index);
    EACH(set, SETS) x[set][index] = pin_row(x[set][index] + value);
  }
  EACH(set, SETS) x[set][D] = pin_row(x[set][D] + inputs[set]);
}

// Row `index` of block number `slot`.
static inline quad block_row(row x[SETS][4], int slot, int index) {
  return get_lane(x[slot / LANES][index], slot % LANES);
}

// Rearranges a set so that its registers hold its blocks one after another.
static inline void transpose(row set[4]) {
#if LANES > 1
#if LANES == 2
#define EVEN_LANES LANE(0), LANE(2)
#define ODD_LANES LANE(1), LANE(3)
#else
#define EVEN_LANES LANE(0), LANE(2), LANE(4), LANE(6)
#define ODD_LANES LANE(1), LANE(3), LANE(5), LANE(7)
#endif
  EACH(stage, LANES / 2) {
    row a = set[A], b = set[B], c = set[C], d = set[D];
    set[0] = pin_row(__builtin_shufflevector(a, b, EVEN_LANES));
    set[2] = pin_row(__builtin_shufflevector(a, b, ODD_LANES));
    set[1] = pin_row(__builtin_shufflevector(c, d, EVEN_LANES));
    set[3] = pin_row(__builtin_shufflevector(c, d, ODD_LANES));
  }
#endif
}

#endif

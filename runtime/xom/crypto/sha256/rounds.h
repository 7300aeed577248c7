// SPDX-License-Identifier: MIT
// SHA-256's 64 rounds. One of the two included files supplies:
//
//   working             the state during the rounds, from begin_rounds to
//   end_rounds four_rounds         which takes message words plus round
//   constants next_words          the message schedule, four words at a time
//   UNROLL_ROUNDS       whether 64 rounds in a row fit a page

#ifndef XOM_CRYPTO_SHA256_ROUNDS_H
#define XOM_CRYPTO_SHA256_ROUNDS_H

#include "constants.h"

struct state {
  quad half[2];
};

static inline quad add_words(quad a, quad b) {
#ifdef QUAD_IN_WORDS
  // Two words to a register: the carry between them is taken back out.
  EACH(i, 2) {
    uint64_t sum = xom_pin(a[i] + b[i]);
    uint64_t carry = xom_pin((sum ^ a[i] ^ b[i]) << 31) >> 63;
    b[i] = xom_pin(sum - (xom_pin(carry) << 32));
  }
  return b;
#else
  return (quad)((quad_words)a + (quad_words)b);
#endif
}

static inline quad swap_bytes(quad words) {
#ifdef QUAD_IN_WORDS
  quad swapped = {__builtin_bswap64(words[0]), __builtin_bswap64(words[1])};
  return quad_pin(swapped << 32 | swapped >> 32);
#else
  quad_bytes bytes = (quad_bytes)words;
  return (quad)__builtin_shufflevector(bytes, bytes, 3, 2, 1, 0, 7, 6, 5, 4, 11,
                                       10, 9, 8, 15, 14, 13, 12);
#endif
}

#define PICK_WORDS(a, b, ...)                                                  \
  __builtin_shufflevector((quad_words)(a), (quad_words)(b), __VA_ARGS__)

// Between a..h and the order that suits the rounds.
#if defined(__SHA__) || defined(__riscv_zvknha)
// From the lowest lane up, the instructions want f e b a, and h g d c.
static inline struct state state_from_words(quad abcd, quad efgh) {
  return (struct state){{(quad)PICK_WORDS(abcd, efgh, 5, 4, 1, 0),
                         (quad)PICK_WORDS(abcd, efgh, 7, 6, 3, 2)}};
}

static inline quad state_to_words(struct state state, int half) {
  return (quad)(half == 0
                    ? PICK_WORDS(state.half[0], state.half[1], 3, 2, 7, 6)
                    : PICK_WORDS(state.half[0], state.half[1], 1, 0, 5, 4));
}
#else
static inline struct state state_from_words(quad abcd, quad efgh) {
  return (struct state){{abcd, efgh}};
}

static inline quad state_to_words(struct state state, int half) {
  return state.half[half];
}
#endif

#if defined(__SHA__) || defined(__ARM_FEATURE_SHA2) || defined(__riscv_zvknha)
#include "rounds-native.h"
#else
#include "rounds-plain.h"
#endif

#if UNROLL_ROUNDS
#define MAYBE_UNROLL _Pragma("unroll")
#else
#define MAYBE_UNROLL _Pragma("nounroll")
#endif

static inline void shift_in(quad block[4], quad words) {
  block[0] = block[1];
  block[1] = block[2];
  block[2] = block[3];
  block[3] = words;
}

// The compression function, but for its last addition. It consumes `block`.
static inline struct state rounds(struct state start, quad block[4]) {
  working state = begin_rounds(start);
  MAYBE_UNROLL
  for (int group = 0; group < 16; group++) {
    quad words = block[0];
    state = four_rounds(state, add_words(words, round_constants(group)));
    if (group < 12)
      words = next_words(block);
    shift_in(block, words);
  }
  return end_rounds(state);
}

static inline struct state add_states(struct state a, struct state b) {
  return (struct state){
      {add_words(a.half[0], b.half[0]), add_words(a.half[1], b.half[1])}};
}

#endif

// SPDX-License-Identifier: MIT
// Fixed and seeded inputs for tests of the cipher.
#ifndef TEST_VECTORS_H
#define TEST_VECTORS_H

#include <stdint.h>

// QARMA-64's published inputs, and its output with sigma2 and 7 rounds.
#define VECTOR_PLAINTEXT UINT64_C(0xfb623599da6e8127)
#define VECTOR_TWEAK UINT64_C(0x477d469dec0b8762)
#define VECTOR_KEY_HIGH UINT64_C(0x84be85ce9804e94b)
#define VECTOR_KEY_LOW UINT64_C(0xec2802d4e0a488e9)
#define VECTOR_CIPHERTEXT UINT64_C(0x5c06a7501b63b2fd)
// The same with only bytes 0 to 3 of the plaintext.
#define VECTOR_LOW_WORD_CIPHERTEXT UINT64_C(0x40d75d214bec8abf)

// Xorshift from a fixed seed.
static inline uint64_t next_random(void) {
  static uint64_t state = VECTOR_TWEAK;
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return state;
}

#endif

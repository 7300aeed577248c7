// SPDX-License-Identifier: MIT
// RUN: %{with-model} %s -o %t && %t
//
// The nine published QARMA-64 vectors, then the fast path against the portable
// one.

#include "qarma64.h"
#include "check.h"
#include "vectors.h"

static const uint64_t published[3][3] = {
    [QARMA64_SIGMA0] = {0x3ee99a6c82af0c38, 0x9f5c41ec525603c9,
                        0xbcaf6c89de930765},
    [QARMA64_SIGMA1] = {0x544b0ab95bda7c3a, 0xa512dd1e4e3ec582,
                        0xedf67ff370a483f2},
    [QARMA64_SIGMA2] = {0xc003b93999b33765, 0x270a787275c48d10,
                        VECTOR_CIPHERTEXT},
};

static void published_vectors(void) {
  struct qarma64_key key = {.w0 = VECTOR_KEY_HIGH, .k0 = VECTOR_KEY_LOW};
  for (enum qarma64_sbox sbox = QARMA64_SIGMA0; sbox <= QARMA64_SIGMA2; sbox++)
    for (unsigned rounds = QARMA64_MIN_ROUNDS; rounds <= QARMA64_MAX_ROUNDS;
         rounds++) {
      uint64_t ciphertext = published[sbox][rounds - QARMA64_MIN_ROUNDS];
      CHECK_EQUAL(qarma64(sbox, rounds, QARMA64_ENCRYPT, key, VECTOR_TWEAK,
                          VECTOR_PLAINTEXT),
                  ciphertext);
      CHECK_EQUAL(
          qarma64(sbox, rounds, QARMA64_DECRYPT, key, VECTOR_TWEAK, ciphertext),
          VECTOR_PLAINTEXT);
    }
}

static void fast_path_agrees(void) {
  for (int i = 0; i < 20000; i++) {
    struct qarma64_key key;
    key.w0 = next_random();
    key.k0 = next_random();
    uint64_t tweak = next_random();
    uint64_t plaintext = next_random();
    uint64_t ciphertext =
        qarma64(QARMA64_SIGMA2, 7, QARMA64_ENCRYPT, key, tweak, plaintext);
    CHECK_EQUAL(qarma64_sigma2_r7(QARMA64_ENCRYPT, key, tweak, plaintext),
                ciphertext);
    CHECK_EQUAL(qarma64_sigma2_r7(QARMA64_DECRYPT, key, tweak, ciphertext),
                plaintext);
  }
}

int main(void) {
  published_vectors();
  fast_path_agrees();
  return 0;
}

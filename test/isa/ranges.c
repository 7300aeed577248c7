// SPDX-License-Identifier: MIT
// RUN: %{riscv64-test} %s -o %t && %{riscv64-machine} %t
// RUN: %{aarch64-test} %s -o %t && %{aarch64-machine} %t
//
// The published vector, then every key and range against the portable model.

#include "step.h"

#ifdef __riscv
enum { RANGE_COUNT = 36 };
#else
enum { RANGE_COUNT = 15 };
#endif

static void published_vector(unsigned key) {
  CHECK_EQUAL(encrypt(KERNEL, key, VECTOR_PLAINTEXT).value, VECTOR_CIPHERTEXT);
  uint32_t decrypt =
      encode_cipher((struct regvault_operation){key, 0, 7, true});
  CHECK_EQUAL(run(KERNEL, decrypt, VECTOR_CIPHERTEXT, VECTOR_TWEAK).value,
              VECTOR_PLAINTEXT);
  uint32_t low_word =
      encode_cipher((struct regvault_operation){key, 0, 3, false});
  CHECK_EQUAL(run(KERNEL, low_word, VECTOR_PLAINTEXT, VECTOR_TWEAK).value,
              VECTOR_LOW_WORD_CIPHERTEXT);
}

static void check_range(unsigned key, unsigned start, unsigned end) {
  uint32_t encrypt =
      encode_cipher((struct regvault_operation){key, start, end, false});
  uint32_t decrypt =
      encode_cipher((struct regvault_operation){key, start, end, true});
  uint64_t value = next_random();
  uint64_t tweak = next_random();
  uint64_t kept = bytes_in_range(value, start, end);
  uint64_t ciphertext = expected_ciphertext(kept, tweak);

  CHECK_EQUAL(run(KERNEL, encrypt, value, tweak).value, ciphertext);
  CHECK_EQUAL(run(KERNEL, decrypt, ciphertext, tweak).value, kept);

  // One stray bit fails the check exactly when it lies outside the range.
  for (unsigned byte = 0; byte < 8; byte++) {
    uint64_t edited = kept ^ UINT64_C(1) << (8 * byte + key);
    CHECK_EQUAL(
        run(KERNEL, decrypt, expected_ciphertext(edited, tweak), tweak).trap,
        byte < start || byte > end ? INTEGRITY : NO_TRAP);
  }
}

int main(void) {
  for (unsigned key = 0; key < REGVAULT_KEY_COUNT; key++) {
    load_key(FIRMWARE, REGVAULT_BANK_KERNEL, key);
    published_vector(key);
    unsigned ranges = 0;
    for (unsigned start = 0; start < 8; start++)
      for (unsigned end = 0; end < 8; end++)
        if (range_exists(start, end)) {
          check_range(key, start, end);
          ranges++;
        }
    CHECK_EQUAL(ranges, RANGE_COUNT);
  }
  return 0;
}

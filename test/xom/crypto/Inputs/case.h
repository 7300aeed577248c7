// SPDX-License-Identifier: MIT
// A test case as oracle.c and vectors.py write it, and answers.c reads it: this
// header, then the fields back to back.

#ifndef CASE_H
#define CASE_H

#include <stdint.h>

// HMAC's message and a password's candidate hash are in AAD.
enum field { KEY, IV, AAD, PLAINTEXT, CIPHERTEXT, TAG, FIELD_COUNT };

struct case_header {
  // As xom_algorithm_name gives it.
  char algorithm[20];
  // Zero if the tag or hash must be rejected.
  uint32_t valid;
  uint32_t len[FIELD_COUNT];
};

enum { MAX_FIELD_LEN = 1 << 21 };

#endif

// SPDX-License-Identifier: MIT

#ifndef XOM_CRYPTO_PASSWORD_JOB_H
#define XOM_CRYPTO_PASSWORD_JOB_H

#include <stdint.h>

// Enough for the text forms of bcrypt, SHA-crypt, yescrypt and Argon2.
enum { MAX_PASSWORD_HASH_LEN = 128 };

// Both the stub's secret and its job, so even the length stays hidden.
struct padded_hash {
  uint8_t bytes[MAX_PASSWORD_HASH_LEN];
  uint64_t len;
};

#endif

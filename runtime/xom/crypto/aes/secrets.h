// SPDX-License-Identifier: MIT
// The key material of each mode, as expand.c writes it and the stubs name it.

#ifndef XOM_CRYPTO_AES_SECRETS_H
#define XOM_CRYPTO_AES_SECRETS_H

#include <stdint.h>

#define AES_ROUNDS_FOR(key_len) ((key_len) / 4 + 6)

enum { AES_MAX_ROUNDS = 14, GHASH_POWERS = 5, GHASH_STRIDES = 4 };

struct aes_schedule {
  uint8_t keys[AES_MAX_ROUNDS + 1][16];
};

// Powers of the hash key H, for vectors of L lanes.
struct ghash_powers {
  // H^5 down to H, of which the last L + 1 are used.
  uint8_t lanes[GHASH_POWERS][16];
  // H^L, H^2L, H^3L...
  uint8_t strides[GHASH_STRIDES][16];
};

struct gcm_secrets {
  struct aes_schedule cipher;
  struct ghash_powers powers;
};

struct xts_secrets {
  struct aes_schedule encrypt, decrypt, tweak;
};

#endif

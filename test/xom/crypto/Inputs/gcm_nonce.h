// SPDX-License-Identifier: MIT
// Finds the 16-byte GCM nonce that gives a chosen first counter block, J0.

#ifndef GCM_NONCE_H
#define GCM_NONCE_H

#include "support.h"

#include <openssl/evp.h>

// A block as a big-endian number, so that x^0 is the top bit.
typedef unsigned __int128 element;

static element reverse_bytes(element x) {
  return (element)__builtin_bswap64(x) << 64 | __builtin_bswap64(x >> 64);
}

static element encrypt_block(const uint8_t *key, size_t key_len, element x) {
  const EVP_CIPHER *aes = key_len == 16 ? EVP_aes_128_ecb() : EVP_aes_256_ecb();
  EVP_CIPHER_CTX *state = EVP_CIPHER_CTX_new();
  int len;
  x = reverse_bytes(x);
  CHECK(EVP_EncryptInit_ex2(state, aes, key, NULL, NULL) &&
        EVP_EncryptUpdate(state, (uint8_t *)&x, &len, (uint8_t *)&x, sizeof x));
  EVP_CIPHER_CTX_free(state);
  return reverse_bytes(x);
}

static element multiply(element a, element b) {
  element product = 0;
  for (; a; a <<= 1, b = b >> 1 ^ (b & 1) * ((element)0xe1 << 120))
    product ^= (a >> 127) * b;
  return product;
}

// J0 = (nonce * H + its length in bits) * H, and 1 / H = H^(2^128 - 2).
static void gcm_nonce_for(uint8_t nonce[16], const uint8_t *key, size_t key_len,
                          element j0) {
  element power = encrypt_block(key, key_len, 0), inverse = (element)1 << 127;
  for (int bit = 1; bit < 128; bit++) {
    power = multiply(power, power);
    inverse = multiply(inverse, power);
  }
  element found = reverse_bytes(multiply(multiply(j0, inverse) ^ 128, inverse));
  memcpy(nonce, &found, sizeof found);
}

#endif

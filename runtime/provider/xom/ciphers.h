// SPDX-License-Identifier: MIT
// What OpenSSL is told about each cipher, and the table of its functions.

#ifndef PROVIDER_XOM_CIPHERS_H
#define PROVIDER_XOM_CIPHERS_H

#include "keyed.h"

#include <openssl/evp.h>

struct cipher {
  enum xom_algorithm algorithm;
  unsigned mode;
  size_t key_len, iv_len;
};

static inline bool cipher_is_aead(const struct cipher *cipher) {
  return cipher->mode != EVP_CIPH_CTR_MODE && cipher->mode != EVP_CIPH_XTS_MODE;
}

// The functions of one kind of cipher: `plain` for CTR and XTS, or `aead`.
#define DECLARE_CIPHER_KIND(kind)                                              \
  void *kind##_new(const struct provider *provider,                            \
                   const struct cipher *cipher);                               \
  OSSL_FUNC_cipher_encrypt_init_fn kind##_encrypt_init, kind##_decrypt_init;   \
  OSSL_FUNC_cipher_update_fn kind##_update, kind##_cipher;                     \
  OSSL_FUNC_cipher_final_fn kind##_final;                                      \
  OSSL_FUNC_cipher_get_ctx_params_fn kind##_get_params;                        \
  OSSL_FUNC_cipher_set_ctx_params_fn kind##_set_params;                        \
  OSSL_FUNC_cipher_gettable_ctx_params_fn kind##_gettable, kind##_settable

DECLARE_CIPHER_KIND(plain);
DECLARE_CIPHER_KIND(aead);

extern const OSSL_ALGORITHM xom_ciphers[];

// Counts on in the big-endian number at `bytes`, and wraps.
static inline void add_big_endian(uint8_t *bytes, size_t len, uint64_t amount) {
  for (unsigned carry = 0; len-- && (amount || carry); amount >>= 8) {
    carry += bytes[len] + (amount & 0xff);
    bytes[len] = carry;
    carry >>= 8;
  }
}

#endif

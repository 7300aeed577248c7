// SPDX-License-Identifier: MIT
// The context of GCM and ChaCha20-Poly1305.

#ifndef PROVIDER_XOM_AEAD_H
#define PROVIDER_XOM_AEAD_H

#include "ciphers.h"

enum { TAG_LEN = 16, LONGEST_IV = 128, RECORD_HEADER_LEN = 13 };

enum iv_state { IV_MISSING, IV_READY, IV_IN_USE, IV_USED };

struct aead {
  struct keyed keyed;
  const struct cipher *cipher;
  enum xom_direction direction;
  enum iv_state iv_state;
  size_t iv_len, tag_len;
  // `tag` is the last message's when encrypting, the expected one otherwise.
  bool has_tag;
  uint8_t tag[TAG_LEN];
  // The end of the IV counts the messages, as in TLS 1.2 and SSH.
  bool counts_messages;
  // The next update is a whole TLS 1.2 record with this header.
  bool has_record_header;
  uint8_t record_header[RECORD_HEADER_LEN];
  uint8_t iv[LONGEST_IV];
};

static inline bool aead_is_gcm(const struct aead *aead) {
  return aead->cipher->mode == EVP_CIPH_GCM_MODE;
}

bool aead_start(struct aead *aead);
// Fills the IV with random bytes from `offset` on.
bool aead_draw_iv(struct aead *aead, size_t offset);

// In records.c: what OpenSSL asks of a cipher for TLS 1.2 and SSH.
bool aead_set_fixed_iv(struct aead *aead, const OSSL_PARAM *param);
bool aead_get_next_iv(struct aead *aead, OSSL_PARAM *param);
bool aead_set_next_iv(struct aead *aead, const OSSL_PARAM *param);
bool aead_set_record_header(struct aead *aead, const OSSL_PARAM *param);
bool aead_crypt_record(struct aead *aead, uint8_t *out, size_t *out_len,
                       const uint8_t *in, size_t len);

#endif

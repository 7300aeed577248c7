// SPDX-License-Identifier: MIT
// TLS 1.2 leaves a record's nonce and tag to the cipher (RFC 5288 and 7905),
// and SSH its nonce (RFC 5647).

#include "aead.h"

enum {
  SHORTEST_FIXED_IV = 4,
  // The end of a nonce: GCM sends it, and ChaCha20-Poly1305 derives it.
  SEQUENCE_LEN = 8,
  LENGTH_AT = RECORD_HEADER_LEN - 2,
};

static uint8_t *iv_end(struct aead *aead, size_t len) {
  return aead->iv + aead->iv_len - len;
}

bool aead_set_fixed_iv(struct aead *aead, const OSSL_PARAM *param) {
  // A size of -1 stands for the whole IV.
  bool whole = param->data_size == SIZE_MAX ||
               (!aead_is_gcm(aead) && param->data_size == aead->iv_len);
  size_t len = whole ? aead->iv_len : param->data_size;
  if (!param_has_bytes(param) || aead->iv_len < SEQUENCE_LEN ||
      (!whole && (!aead_is_gcm(aead) || len < SHORTEST_FIXED_IV ||
                  len > aead->iv_len - SEQUENCE_LEN)))
    return false;
  memcpy(aead->iv, param->data, len);
  if (aead->direction == XOM_ENCRYPT && !aead_draw_iv(aead, len))
    return false;
  aead->counts_messages = true;
  aead->iv_state = IV_READY;
  return true;
}

static void count_message(struct aead *aead) {
  add_big_endian(iv_end(aead, SEQUENCE_LEN), SEQUENCE_LEN, 1);
}

bool aead_get_next_iv(struct aead *aead, OSSL_PARAM *param) {
  if (!param_has_bytes(param) || !aead->counts_messages || !aead_start(aead))
    return false;
  size_t len = param->data_size;
  if (len == 0 || len > aead->iv_len)
    len = aead->iv_len;
  memcpy(param->data, iv_end(aead, len), len);
  param->return_size = len;
  count_message(aead);
  return true;
}

bool aead_set_next_iv(struct aead *aead, const OSSL_PARAM *param) {
  if (!param_has_bytes(param) || !aead->counts_messages ||
      aead->direction == XOM_ENCRYPT || param->data_size > aead->iv_len)
    return false;
  memcpy(iv_end(aead, param->data_size), param->data, param->data_size);
  return aead_start(aead);
}

static size_t sent_nonce_len(const struct aead *aead) {
  return aead_is_gcm(aead) ? SEQUENCE_LEN : 0;
}

static size_t stated_len(const struct aead *aead) {
  return aead->record_header[LENGTH_AT] << 8 |
         aead->record_header[LENGTH_AT + 1];
}

// The header states the length of the record so far; the text's is signed.
bool aead_set_record_header(struct aead *aead, const OSSL_PARAM *param) {
  if (!param_has_bytes(param) || param->data_size != RECORD_HEADER_LEN)
    return false;
  memcpy(aead->record_header, param->data, RECORD_HEADER_LEN);
  size_t extra =
      sent_nonce_len(aead) + (aead->direction == XOM_DECRYPT ? TAG_LEN : 0);
  aead->has_record_header = stated_len(aead) >= extra;
  size_t text_len = stated_len(aead) - extra;
  aead->record_header[LENGTH_AT] = text_len >> 8;
  aead->record_header[LENGTH_AT + 1] = text_len;
  return aead->has_record_header;
}

static void take_nonce(struct aead *aead, uint8_t *nonce, uint8_t *out,
                       const uint8_t *in) {
  uint8_t *sequence = nonce + aead->iv_len - SEQUENCE_LEN;
  copy_short(nonce, aead->iv, aead->iv_len);
  if (!aead_is_gcm(aead)) {
    for (size_t i = 0; i < SEQUENCE_LEN; i++)
      sequence[i] ^= aead->record_header[i];
  } else if (aead->direction == XOM_DECRYPT) {
    memcpy(sequence, in, SEQUENCE_LEN);
  } else {
    memcpy(out, sequence, SEQUENCE_LEN);
    count_message(aead);
  }
}

bool aead_crypt_record(struct aead *aead, uint8_t *out, size_t *out_len,
                       const uint8_t *in, size_t len) {
  struct keyed *keyed = &aead->keyed;
  size_t start = sent_nonce_len(aead), text_len = stated_len(aead);
  aead->has_record_header = false;
  if (!keyed->key)
    return keyed_missing(keyed, "a key");
  if (aead_is_gcm(aead) ? !aead->counts_messages : aead->iv_state == IV_MISSING)
    return keyed_missing(keyed, "the fixed part of its IV");
  if (!out || len != start + text_len + TAG_LEN)
    return keyed_missing(keyed, "a record as long as its header says");

  uint8_t nonce[LONGEST_IV];
  take_nonce(aead, nonce, out, in);
  aead->iv_state = IV_USED;
  bool encrypts = aead->direction == XOM_ENCRYPT;
  const uint8_t *header = aead->record_header;
  in += start;
  out += start;
  if (!keyed_check(keyed, encrypts
                              ? xom_seal(keyed->key, nonce, aead->iv_len,
                                         header, RECORD_HEADER_LEN, in, out,
                                         text_len, out + text_len, TAG_LEN)
                              : xom_open(keyed->key, nonce, aead->iv_len,
                                         header, RECORD_HEADER_LEN, in, out,
                                         text_len, in + text_len, TAG_LEN)))
    return false;
  keyed_count(keyed, COUNT_CIPHER_BYTES, text_len);
  *out_len = encrypts ? len : text_len;
  return true;
}

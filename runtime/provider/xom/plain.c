// SPDX-License-Identifier: MIT
// The ciphers that do not authenticate. CTR goes on from update to update; for
// XTS, each update is a whole data unit.

#include "ciphers.h"

enum { BLOCK_LEN = 16 };

struct plain {
  struct keyed keyed;
  const struct cipher *cipher;
  enum xom_direction direction;
  bool has_iv;
  uint8_t given_iv[BLOCK_LEN];
  // CTR has done `position` bytes from the counter block `start`.
  uint8_t start[BLOCK_LEN], next[BLOCK_LEN];
  uint64_t position;
};

void *plain_new(const struct provider *provider, const struct cipher *cipher) {
  struct plain *plain = keyed_new(provider, cipher->algorithm, sizeof *plain);
  if (plain)
    plain->cipher = cipher;
  return plain;
}

static bool counts(const struct plain *plain) {
  return plain->cipher->mode == EVP_CIPH_CTR_MODE;
}

// The first counter block that has not been used, even in part.
static const uint8_t *next_counter(struct plain *plain) {
  memcpy(plain->next, plain->start, BLOCK_LEN);
  add_big_endian(plain->next, BLOCK_LEN,
                 (plain->position + BLOCK_LEN - 1) / BLOCK_LEN);
  return plain->next;
}

static int init(struct plain *plain, enum xom_direction direction,
                const uint8_t *key, size_t key_len, const uint8_t *iv,
                size_t iv_len, const OSSL_PARAM params[]) {
  if (iv && iv_len != BLOCK_LEN)
    return keyed_missing(&plain->keyed, "an IV of 16 bytes");
  if (iv) {
    memcpy(plain->given_iv, iv, BLOCK_LEN);
    plain->has_iv = true;
  }
  memcpy(plain->start, iv ? iv : next_counter(plain), BLOCK_LEN);
  plain->position = 0;
  plain->direction = direction;
  return (!key || keyed_set_key(&plain->keyed, key, key_len)) &&
         plain_set_params(plain, params);
}

int plain_encrypt_init(void *context, const uint8_t *key, size_t key_len,
                       const uint8_t *iv, size_t iv_len,
                       const OSSL_PARAM params[]) {
  return init(context, XOM_ENCRYPT, key, key_len, iv, iv_len, params);
}

int plain_decrypt_init(void *context, const uint8_t *key, size_t key_len,
                       const uint8_t *iv, size_t iv_len,
                       const OSSL_PARAM params[]) {
  return init(context, XOM_DECRYPT, key, key_len, iv, iv_len, params);
}

static enum xom_status count_on(struct plain *plain, const uint8_t *in,
                                uint8_t *out, size_t len) {
  struct keyed *keyed = &plain->keyed;
  enum xom_status status = XOM_OK;
  if (plain->position == 0)
    status = xom_stream_start(keyed->stream, keyed->key, plain->direction,
                              plain->start, BLOCK_LEN);
  if (status == XOM_OK)
    status = xom_stream_crypt(keyed->stream, in, out, len);
  if (status == XOM_OK)
    plain->position += len;
  return status;
}

int plain_update(void *context, uint8_t *out, size_t *out_len, size_t room,
                 const uint8_t *in, size_t len) {
  struct plain *plain = context;
  struct keyed *keyed = &plain->keyed;
  // As in OpenSSL, CTR counts from zero when it is given no IV.
  if (!keyed->key || (!plain->has_iv && !counts(plain)))
    return keyed_missing(keyed, keyed->key ? "an IV" : "a key");
  if (!keyed_has_room(keyed, room, len) ||
      !keyed_check(keyed, counts(plain)
                              ? count_on(plain, in, out, len)
                              : xom_crypt(keyed->key, plain->direction,
                                          plain->start, in, out, len)))
    return false;
  keyed_count(keyed, COUNT_CIPHER_BYTES, len);
  *out_len = len;
  return true;
}

int plain_cipher(void *context, uint8_t *out, size_t *out_len, size_t room,
                 const uint8_t *in, size_t len) {
  return plain_update(context, out, out_len, room, in, len);
}

int plain_final(void *context, uint8_t *out, size_t *out_len, size_t room) {
  struct keyed *keyed = context;
  *out_len = 0;
  return keyed->key || keyed_missing(keyed, "a key");
}

const OSSL_PARAM *plain_gettable(void *context, void *provider) {
  static const OSSL_PARAM list[] = {
      PARAM_SIZE(OSSL_CIPHER_PARAM_KEYLEN),
      PARAM_SIZE(OSSL_CIPHER_PARAM_IVLEN),
      PARAM_SIZE(OSSL_CIPHER_PARAM_NUM),
      PARAM(OSSL_CIPHER_PARAM_IV, OCTET_STRING),
      PARAM(OSSL_CIPHER_PARAM_UPDATED_IV, OCTET_STRING),
      PARAM_END};
  return list;
}

static bool get_param(struct plain *plain, OSSL_PARAM *p) {
  if (param_is(p, OSSL_CIPHER_PARAM_IVLEN))
    return param_put_size(p, BLOCK_LEN);
  if (param_is(p, OSSL_CIPHER_PARAM_KEYLEN))
    return param_put_size(p, plain->cipher->key_len);
  if (param_is(p, OSSL_CIPHER_PARAM_NUM))
    return param_put_size(p, plain->position % BLOCK_LEN);
  if (param_is(p, OSSL_CIPHER_PARAM_IV))
    return param_put_bytes(p, plain->given_iv, BLOCK_LEN);
  if (param_is(p, OSSL_CIPHER_PARAM_UPDATED_IV))
    return param_put_bytes(p, next_counter(plain), BLOCK_LEN);
  return true;
}

int plain_get_params(void *context, OSSL_PARAM params[]) {
  for (OSSL_PARAM *p = params; p && p->key; p++)
    if (!get_param(context, p))
      return keyed_bad_param(context, p);
  return true;
}

const OSSL_PARAM *plain_settable(void *context, void *provider) {
  static const OSSL_PARAM list[] = {PARAM_SIZE(OSSL_CIPHER_PARAM_KEYLEN),
                                    PARAM_SIZE(OSSL_CIPHER_PARAM_NUM),
                                    PARAM_END};
  return list;
}

static bool set_param(struct plain *plain, const OSSL_PARAM *p) {
  size_t value;
  if (param_is(p, OSSL_CIPHER_PARAM_KEYLEN))
    return param_get_size(p, &value) && value == plain->cipher->key_len;
  if (!param_is(p, OSSL_CIPHER_PARAM_NUM))
    return true;
  if (!param_get_size(p, &value))
    return false;
  // Zero skips the rest of a block. No key stream is kept to go back in one.
  if (value == 0) {
    memcpy(plain->start, next_counter(plain), BLOCK_LEN);
    plain->position = 0;
  }
  return value == plain->position % BLOCK_LEN;
}

int plain_set_params(void *context, const OSSL_PARAM params[]) {
  for (const OSSL_PARAM *p = params; p && p->key; p++)
    if (!set_param(context, p))
      return keyed_bad_param(context, p);
  return true;
}

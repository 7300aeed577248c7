// SPDX-License-Identifier: MIT
// GCM and ChaCha20-Poly1305, one message at a time.

#include "aead.h"

#include <sys/random.h>

void *aead_new(const struct provider *provider, const struct cipher *cipher) {
  struct aead *aead = keyed_new(provider, cipher->algorithm, sizeof *aead);
  if (aead) {
    aead->cipher = cipher;
    aead->iv_len = cipher->iv_len;
    aead->tag_len = TAG_LEN;
  }
  return aead;
}

static bool takes_iv_len(const struct aead *aead, size_t len) {
  return aead_is_gcm(aead) ? len >= 1 && len <= LONGEST_IV
                           : len == aead->cipher->iv_len;
}

static int init(struct aead *aead, enum xom_direction direction,
                const uint8_t *key, size_t key_len, const uint8_t *iv,
                size_t iv_len, const OSSL_PARAM params[]) {
  bool turns = direction != aead->direction;
  if (aead->iv_state == IV_IN_USE && (key || turns))
    aead->iv_state = IV_USED;
  // OpenSSL's ChaCha20-Poly1305 keeps its IV for a new key, and its GCM not.
  if (aead->iv_state == IV_USED && key && !aead_is_gcm(aead))
    aead->iv_state = IV_READY;
  aead->has_tag &= !turns;
  aead->direction = direction;
  if (iv) {
    if (!takes_iv_len(aead, iv_len))
      return keyed_missing(&aead->keyed, "an IV of another length");
    copy_short(aead->iv, iv, iv_len);
    aead->iv_len = iv_len;
    aead->iv_state = IV_READY;
    aead->has_tag &= direction == XOM_DECRYPT;
  }
  return (!key || keyed_set_key(&aead->keyed, key, key_len)) &&
         (!params || aead_set_params(aead, params));
}

int aead_encrypt_init(void *context, const uint8_t *key, size_t key_len,
                      const uint8_t *iv, size_t iv_len,
                      const OSSL_PARAM params[]) {
  return init(context, XOM_ENCRYPT, key, key_len, iv, iv_len, params);
}

int aead_decrypt_init(void *context, const uint8_t *key, size_t key_len,
                      const uint8_t *iv, size_t iv_len,
                      const OSSL_PARAM params[]) {
  return init(context, XOM_DECRYPT, key, key_len, iv, iv_len, params);
}

bool aead_draw_iv(struct aead *aead, size_t offset) {
  size_t len = aead->iv_len - offset;
  return getrandom(aead->iv + offset, len, 0) == (ssize_t)len ||
         keyed_missing(&aead->keyed, "random bytes for its IV");
}

bool aead_start(struct aead *aead) {
  struct keyed *keyed = &aead->keyed;
  if (!keyed->key)
    return keyed_missing(keyed, "a key");
  if (!keyed_check(keyed,
                   xom_stream_start(keyed->stream, keyed->key, aead->direction,
                                    aead->iv, aead->iv_len)))
    return false;
  aead->iv_state = IV_IN_USE;
  return true;
}

static bool start_if_needed(struct aead *aead) {
  if (aead->iv_state == IV_IN_USE)
    return true;
  // As in OpenSSL, GCM draws an IV for a sender that gave none.
  bool draws = aead->iv_state == IV_MISSING && aead_is_gcm(aead) &&
               aead->direction == XOM_ENCRYPT &&
               aead->iv_len >= aead->cipher->iv_len;
  if (aead->iv_state != IV_READY && !draws)
    return keyed_missing(&aead->keyed, "a new IV for each message");
  return (!draws || aead_draw_iv(aead, 0)) && aead_start(aead);
}

int aead_update(void *context, uint8_t *out, size_t *out_len, size_t room,
                const uint8_t *in, size_t len) {
  struct aead *aead = context;
  struct keyed *keyed = &aead->keyed;
  *out_len = 0;
  if (len == 0)
    return true;
  if (out && !keyed_has_room(keyed, room, len))
    return false;
  if (aead->has_record_header)
    return aead_crypt_record(aead, out, out_len, in, len);
  if (!start_if_needed(aead) ||
      !keyed_check(keyed, out ? xom_stream_crypt(keyed->stream, in, out, len)
                              : xom_stream_absorb(keyed->stream, in, len)))
    return false;
  keyed_count(keyed, COUNT_CIPHER_BYTES, len);
  *out_len = len;
  return true;
}

int aead_final(void *context, uint8_t *out, size_t *out_len, size_t room) {
  struct aead *aead = context;
  struct keyed *keyed = &aead->keyed;
  bool encrypts = aead->direction == XOM_ENCRYPT;
  *out_len = 0;
  if (!encrypts && !aead->has_tag)
    return keyed_missing(keyed, "the tag before it can finish");
  if (!start_if_needed(aead))
    return false;
  aead->iv_state = IV_USED;
  if (!encrypts)
    return keyed_check(
        keyed, xom_stream_verify(keyed->stream, aead->tag, aead->tag_len));
  aead->has_tag =
      keyed_check(keyed, xom_stream_finish(keyed->stream, aead->tag, TAG_LEN));
  return aead->has_tag;
}

int aead_cipher(void *context, uint8_t *out, size_t *out_len, size_t room,
                const uint8_t *in, size_t len) {
  return in ? aead_update(context, out, out_len, room, in, len)
            : aead_final(context, out, out_len, room);
}

const OSSL_PARAM *aead_gettable(void *context, void *provider) {
  static const OSSL_PARAM list[] = {
      PARAM_SIZE(OSSL_CIPHER_PARAM_KEYLEN),
      PARAM_SIZE(OSSL_CIPHER_PARAM_IVLEN),
      PARAM_SIZE(OSSL_CIPHER_PARAM_AEAD_TAGLEN),
      PARAM_SIZE(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD),
      PARAM(OSSL_CIPHER_PARAM_IV, OCTET_STRING),
      PARAM(OSSL_CIPHER_PARAM_UPDATED_IV, OCTET_STRING),
      PARAM(OSSL_CIPHER_PARAM_AEAD_TAG, OCTET_STRING),
      PARAM(OSSL_CIPHER_PARAM_AEAD_TLS1_GET_IV_GEN, OCTET_STRING),
      PARAM_END};
  return list;
}

static bool get_param(struct aead *aead, OSSL_PARAM *p) {
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_TAG))
    return aead->has_tag && aead->direction == XOM_ENCRYPT && p->data_size &&
           p->data_size <= TAG_LEN &&
           param_put_bytes(p, aead->tag, p->data_size);
  if (param_is(p, OSSL_CIPHER_PARAM_IVLEN))
    return param_put_size(p, aead->iv_len);
  if (param_is(p, OSSL_CIPHER_PARAM_KEYLEN))
    return param_put_size(p, aead->cipher->key_len);
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD))
    return param_put_size(p, TAG_LEN);
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_TAGLEN))
    return param_put_size(p, aead->tag_len);
  if (param_is(p, OSSL_CIPHER_PARAM_IV) ||
      param_is(p, OSSL_CIPHER_PARAM_UPDATED_IV))
    return aead->iv_state != IV_MISSING &&
           param_put_bytes(p, aead->iv, aead->iv_len);
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_TLS1_GET_IV_GEN))
    return aead_get_next_iv(aead, p);
  return true;
}

int aead_get_params(void *context, OSSL_PARAM params[]) {
  for (OSSL_PARAM *p = params; p && p->key; p++)
    if (!get_param(context, p))
      return keyed_bad_param(context, p);
  return true;
}

const OSSL_PARAM *aead_settable(void *context, void *provider) {
  static const OSSL_PARAM list[] = {
      PARAM_SIZE(OSSL_CIPHER_PARAM_KEYLEN),
      PARAM_SIZE(OSSL_CIPHER_PARAM_AEAD_IVLEN),
      PARAM(OSSL_CIPHER_PARAM_AEAD_TAG, OCTET_STRING),
      PARAM(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD, OCTET_STRING),
      PARAM(OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED, OCTET_STRING),
      PARAM(OSSL_CIPHER_PARAM_AEAD_TLS1_SET_IV_INV, OCTET_STRING),
      PARAM_END};
  return list;
}

// Without data, this only gives the length.
static bool set_tag(struct aead *aead, const OSSL_PARAM *p) {
  if (p->data_type != OSSL_PARAM_OCTET_STRING || !p->data_size ||
      p->data_size > TAG_LEN || (p->data && aead->direction == XOM_ENCRYPT))
    return false;
  aead->tag_len = p->data_size;
  aead->has_tag = p->data;
  if (p->data)
    copy_short(aead->tag, p->data, p->data_size);
  return true;
}

static bool set_iv_len(struct aead *aead, const OSSL_PARAM *p) {
  size_t len;
  if (!param_get_size(p, &len) || !takes_iv_len(aead, len))
    return false;
  if (len != aead->iv_len && aead->iv_state != IV_MISSING) {
    aead->iv_state = IV_USED;
    aead->counts_messages = false;
  }
  aead->iv_len = len;
  return true;
}

static bool set_param(struct aead *aead, const OSSL_PARAM *p) {
  size_t len;
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_TAG))
    return set_tag(aead, p);
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD))
    return aead_set_record_header(aead, p);
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_IVLEN))
    return set_iv_len(aead, p);
  if (param_is(p, OSSL_CIPHER_PARAM_KEYLEN))
    return param_get_size(p, &len) && len == aead->cipher->key_len;
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED))
    return aead_set_fixed_iv(aead, p);
  if (param_is(p, OSSL_CIPHER_PARAM_AEAD_TLS1_SET_IV_INV))
    return aead_set_next_iv(aead, p);
  return true;
}

int aead_set_params(void *context, const OSSL_PARAM params[]) {
  for (const OSSL_PARAM *p = params; p && p->key; p++)
    if (!set_param(context, p))
      return keyed_bad_param(context, p);
  return true;
}

// SPDX-License-Identifier: MIT
// HMAC. OpenSSL picks a provider before it names the digest, so any digest but
// SHA-256 is handed on to the default provider.

#include "hmac.h"
#include "keyed.h"

#include <strings.h>

enum {
  TAG_LEN = 32,
  BLOCK_LEN = 64,
  RECORD_HEADER_LEN = 13,
  LONGEST_PADDING = 256,
};

struct hmac {
  struct keyed keyed;
  bool is_sha256, started;
  // The default provider's functions and context, for another digest.
  const OSSL_DISPATCH *other;
  void *other_context;
  // If not 0, the length of a TLS CBC record with its MAC and padding. The
  // length of its text is then a secret.
  size_t record_len;
  bool has_record_header, has_record_tag;
  uint8_t record_tag[TAG_LEN];
};

static const OSSL_DISPATCH *find(const OSSL_DISPATCH *function, int number) {
  while (function->function_id != number)
    function++;
  return function;
}

#define CALL_OTHER(hmac, NAME, name, ...)                                      \
  OSSL_FUNC_mac_##name(find((hmac)->other, OSSL_FUNC_MAC_##NAME))(__VA_ARGS__)

static void *hmac_new(void *provider) {
  return keyed_new(provider, XOM_HMAC_SHA256, sizeof(struct hmac));
}

static void drop_other(struct hmac *hmac) {
  if (hmac->other_context)
    CALL_OTHER(hmac, FREECTX, freectx, hmac->other_context);
  hmac->other_context = NULL;
}

static void hmac_free(void *context) {
  if (context)
    drop_other(context);
  keyed_free(context);
}

static void *hmac_copy(void *context) {
  struct hmac *copy = keyed_copy(context);
  if (!copy || !copy->other_context)
    return copy;
  copy->other_context = CALL_OTHER(copy, DUPCTX, dupctx, copy->other_context);
  if (copy->other_context)
    return copy;
  keyed_free(copy);
  return NULL;
}

static bool names_sha256(const OSSL_PARAM *digest) {
  static const char *const names[] = {"SHA2-256", "SHA256", "SHA-256",
                                      "2.16.840.1.101.3.4.2.1"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcasecmp(digest->data, names[i]) == 0)
      return true;
  return false;
}

static bool set_digest(struct hmac *hmac, const OSSL_PARAM *digest) {
  if (digest->data_type != OSSL_PARAM_UTF8_STRING || !digest->data)
    return keyed_bad_param(&hmac->keyed, digest);
  hmac->is_sha256 = names_sha256(digest);
  if (hmac->is_sha256) {
    drop_other(hmac);
    return true;
  }
  xom_key_free(hmac->keyed.key);
  hmac->keyed.key = NULL;
  hmac->started = false;
  if (hmac->other_context)
    return true;
  const struct provider *provider = hmac->keyed.provider;
  void *other_provider;
  hmac->other =
      provider_fallback(provider, OSSL_OP_MAC, "HMAC", &other_provider);
  if (!hmac->other)
    return provider_fail(provider, REASON_UNSUPPORTED,
                         "HMAC with %s needs the default provider",
                         (const char *)digest->data);
  hmac->other_context = CALL_OTHER(hmac, NEWCTX, newctx, other_provider);
  return hmac->other_context;
}

// The digest decides who handles the other parameters, wherever it stands.
static bool take_digest(struct hmac *hmac, const OSSL_PARAM params[]) {
  for (const OSSL_PARAM *p = params; p && p->key; p++)
    if (param_is(p, OSSL_MAC_PARAM_DIGEST))
      return set_digest(hmac, p);
  return true;
}

static bool start(struct hmac *hmac, const void *key, size_t key_len) {
  struct keyed *keyed = &hmac->keyed;
  hmac->started = hmac->has_record_header = hmac->has_record_tag = false;
  if (!hmac->is_sha256)
    return keyed_missing(keyed, "its digest before its key");
  if (key && !keyed_set_key(keyed, key, key_len))
    return false;
  if (!keyed->key)
    return keyed_missing(keyed, "a key");
  hmac->started = keyed_check(
      keyed, xom_stream_start(keyed->stream, keyed->key, XOM_ENCRYPT, NULL, 0));
  return hmac->started;
}

static bool set_own_params(struct hmac *hmac, const OSSL_PARAM params[]) {
  for (const OSSL_PARAM *p = params; p && p->key; p++)
    if (param_is(p, OSSL_MAC_PARAM_KEY)) {
      if (p->data_type != OSSL_PARAM_OCTET_STRING || (p->data_size && !p->data))
        return keyed_bad_param(&hmac->keyed, p);
      if (!start(hmac, p->data ? p->data : "", p->data_size))
        return false;
    } else if (param_is(p, OSSL_MAC_PARAM_TLS_DATA_SIZE) &&
               !param_get_size(p, &hmac->record_len)) {
      return keyed_bad_param(&hmac->keyed, p);
    }
  return true;
}

static int hmac_set_params(void *context, const OSSL_PARAM params[]) {
  struct hmac *hmac = context;
  if (!take_digest(hmac, params))
    return false;
  return hmac->other_context ? CALL_OTHER(hmac, SET_CTX_PARAMS, set_ctx_params,
                                          hmac->other_context, params)
                             : set_own_params(hmac, params);
}

static int hmac_init(void *context, const uint8_t *key, size_t key_len,
                     const OSSL_PARAM params[]) {
  struct hmac *hmac = context;
  if (!take_digest(hmac, params))
    return false;
  if (hmac->other_context)
    return CALL_OTHER(hmac, INIT, init, hmac->other_context, key, key_len,
                      params);
  // With neither a digest nor a key, OpenSSL only means to set parameters.
  return set_own_params(hmac, params) &&
         ((!key && !hmac->is_sha256) || start(hmac, key, key_len));
}

// Takes the MAC at every length that the padding allows, and keeps the one at
// `len`, so that neither time nor addresses tell the padding's length.
static bool mac_padded_record(struct hmac *hmac, const uint8_t *text,
                              size_t len) {
  struct keyed *keyed = &hmac->keyed;
  if (hmac->has_record_tag || hmac->record_len < TAG_LEN ||
      len > hmac->record_len - TAG_LEN)
    return keyed_missing(keyed, "one TLS record of the stated size");
  size_t longest = hmac->record_len - TAG_LEN;
  size_t tried = longest > LONGEST_PADDING ? longest - LONGEST_PADDING : 0;
  struct xom_stream *trial = NULL;
  uint8_t tag[TAG_LEN];
  enum xom_status status = xom_stream_new(&trial);
  if (status == XOM_OK)
    status = xom_stream_absorb(keyed->stream, text, tried);
  memset(hmac->record_tag, 0, TAG_LEN);
  for (; status == XOM_OK && tried <= longest; tried++) {
    xom_stream_copy(trial, keyed->stream);
    status = xom_stream_finish(trial, tag, TAG_LEN);
    uint8_t wanted = -(tried == len);
    __asm__("" : "+r"(wanted)); // so that it stays a mask
    for (size_t i = 0; i < TAG_LEN; i++)
      hmac->record_tag[i] |= tag[i] & wanted;
    if (status == XOM_OK)
      status = xom_stream_absorb(keyed->stream, text + tried, 1);
  }
  xom_wipe(tag, sizeof tag);
  xom_stream_free(trial);
  hmac->has_record_tag = keyed_check(keyed, status);
  keyed_count(keyed, COUNT_MAC_BYTES, longest);
  return hmac->has_record_tag;
}

static int hmac_update(void *context, const uint8_t *in, size_t len) {
  struct hmac *hmac = context;
  struct keyed *keyed = &hmac->keyed;
  if (hmac->other_context)
    return CALL_OTHER(hmac, UPDATE, update, hmac->other_context, in, len);
  if (!hmac->started)
    return keyed_missing(keyed, "to be initialised for each message");
  if (hmac->record_len && hmac->has_record_header)
    return mac_padded_record(hmac, in, len);
  if (hmac->record_len && len != RECORD_HEADER_LEN)
    return keyed_missing(keyed, "a TLS record's header first");
  hmac->has_record_header = hmac->record_len;
  keyed_count(keyed, COUNT_MAC_BYTES, len);
  return keyed_check(keyed, xom_stream_absorb(keyed->stream, in, len));
}

static int hmac_final(void *context, uint8_t *out, size_t *out_len,
                      size_t room) {
  struct hmac *hmac = context;
  struct keyed *keyed = &hmac->keyed;
  if (hmac->other_context)
    return CALL_OTHER(hmac, FINAL, final, hmac->other_context, out, out_len,
                      room);
  if (!hmac->started || (hmac->record_len && !hmac->has_record_tag))
    return keyed_missing(keyed, "a whole message before it can finish");
  if (!keyed_has_room(keyed, room, TAG_LEN))
    return false;
  hmac->started = false;
  *out_len = TAG_LEN;
  if (!hmac->record_len)
    return keyed_check(keyed, xom_stream_finish(keyed->stream, out, TAG_LEN));
  memcpy(out, hmac->record_tag, TAG_LEN);
  return true;
}

static int hmac_get_params(void *context, OSSL_PARAM params[]) {
  struct hmac *hmac = context;
  if (hmac->other_context)
    return CALL_OTHER(hmac, GET_CTX_PARAMS, get_ctx_params, hmac->other_context,
                      params);
  for (OSSL_PARAM *p = params; p && p->key; p++) {
    bool of_tag = param_is(p, OSSL_MAC_PARAM_SIZE);
    size_t size = of_tag ? TAG_LEN : BLOCK_LEN;
    if ((of_tag || param_is(p, OSSL_MAC_PARAM_BLOCK_SIZE)) &&
        !param_put_size(p, hmac->is_sha256 ? size : 0))
      return keyed_bad_param(&hmac->keyed, p);
  }
  return true;
}

static const OSSL_PARAM *hmac_gettable(void *context, void *provider) {
  static const OSSL_PARAM list[] = {PARAM_SIZE(OSSL_MAC_PARAM_SIZE),
                                    PARAM_SIZE(OSSL_MAC_PARAM_BLOCK_SIZE),
                                    PARAM_END};
  return list;
}

static const OSSL_PARAM *hmac_settable(void *context, void *provider) {
  static const OSSL_PARAM list[] = {
      PARAM(OSSL_MAC_PARAM_DIGEST, UTF8_STRING),
      PARAM(OSSL_MAC_PARAM_PROPERTIES, UTF8_STRING),
      PARAM(OSSL_MAC_PARAM_KEY, OCTET_STRING),
      PARAM_SIZE(OSSL_MAC_PARAM_TLS_DATA_SIZE), PARAM_END};
  return list;
}

static const OSSL_DISPATCH functions[] = {
    DISPATCH(OSSL_FUNC_MAC_NEWCTX, hmac_new),
    DISPATCH(OSSL_FUNC_MAC_DUPCTX, hmac_copy),
    DISPATCH(OSSL_FUNC_MAC_FREECTX, hmac_free),
    DISPATCH(OSSL_FUNC_MAC_INIT, hmac_init),
    DISPATCH(OSSL_FUNC_MAC_UPDATE, hmac_update),
    DISPATCH(OSSL_FUNC_MAC_FINAL, hmac_final),
    DISPATCH(OSSL_FUNC_MAC_GET_CTX_PARAMS, hmac_get_params),
    DISPATCH(OSSL_FUNC_MAC_SET_CTX_PARAMS, hmac_set_params),
    DISPATCH(OSSL_FUNC_MAC_GETTABLE_CTX_PARAMS, hmac_gettable),
    DISPATCH(OSSL_FUNC_MAC_SETTABLE_CTX_PARAMS, hmac_settable),
    {0, NULL}};

const OSSL_ALGORITHM xom_macs[] = {{"HMAC", "provider=xom", functions, NULL},
                                   {NULL, NULL, NULL, NULL}};

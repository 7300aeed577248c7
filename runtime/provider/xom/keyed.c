// SPDX-License-Identifier: MIT

#include "keyed.h"

#include <stdlib.h>

void *keyed_new(const struct provider *provider, enum xom_algorithm algorithm,
                size_t size) {
  struct keyed *keyed = calloc(1, size);
  if (!keyed || xom_stream_new(&keyed->stream) != XOM_OK) {
    free(keyed);
    provider_fail(provider, REASON_NO_MEMORY, "for a context");
    return NULL;
  }
  keyed->provider = provider;
  keyed->algorithm = algorithm;
  keyed->context_size = size;
  return keyed;
}

void *keyed_copy(void *context) {
  const struct keyed *from = context;
  struct keyed *to =
      keyed_new(from->provider, from->algorithm, from->context_size);
  if (!to)
    return NULL;
  memcpy(to + 1, from + 1, from->context_size - sizeof *from);
  to->key = xom_key_ref(from->key);
  xom_stream_copy(to->stream, from->stream);
  return to;
}

void keyed_free(void *context) {
  struct keyed *keyed = context;
  if (!keyed)
    return;
  xom_stream_free(keyed->stream);
  xom_key_free(keyed->key);
  xom_wipe(keyed, keyed->context_size);
  free(keyed);
}

bool keyed_set_key(struct keyed *keyed, const void *key, size_t key_len) {
  xom_key_free(keyed->key);
  keyed_count(keyed, COUNT_KEYS, 1);
  return keyed_check(keyed,
                     xom_key_new(&keyed->key, keyed->algorithm, key, key_len));
}

bool keyed_bad_param(const struct keyed *keyed, const OSSL_PARAM *param) {
  return provider_fail(keyed->provider, REASON_BAD_PARAMETER,
                       "%s: '%s' has the wrong type, size or value, or is out "
                       "of order",
                       xom_algorithm_name(keyed->algorithm), param->key);
}

bool keyed_missing(const struct keyed *keyed, const char *what) {
  return provider_fail(keyed->provider, REASON_WRONG_STATE, "%s needs %s",
                       xom_algorithm_name(keyed->algorithm), what);
}

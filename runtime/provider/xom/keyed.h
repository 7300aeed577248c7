// SPDX-License-Identifier: MIT
// What every context of the xom provider holds: a key, and a message in
// progress. Neither has the key's bytes.

#ifndef PROVIDER_XOM_KEYED_H
#define PROVIDER_XOM_KEYED_H

#include "../params.h"
#include "../provider.h"

#include <xom/crypto.h>

// The first member of each context.
struct keyed {
  const struct provider *provider;
  enum xom_algorithm algorithm;
  size_t context_size;
  struct xom_key *key;
  struct xom_stream *stream;
};

// A zeroed context of `size` bytes, or null.
void *keyed_new(const struct provider *provider, enum xom_algorithm algorithm,
                size_t size);
void *keyed_copy(void *context);
void keyed_free(void *context);

// A failure leaves the context with no key, and not with the old one.
bool keyed_set_key(struct keyed *keyed, const void *key, size_t key_len);
bool keyed_bad_param(const struct keyed *keyed, const OSSL_PARAM *param);
bool keyed_missing(const struct keyed *keyed, const char *what);

// Like OpenSSL's own ciphers, this queues no error for a wrong tag.
static inline bool keyed_check(const struct keyed *keyed,
                               enum xom_status status) {
  return status == XOM_OK || (status != XOM_ERR_MISMATCH &&
                              provider_fail(keyed->provider, REASON_REFUSED,
                                            "%s", xom_strerror(status)));
}

static inline bool keyed_has_room(const struct keyed *keyed, size_t room,
                                  size_t len) {
  return room >= len ||
         provider_fail(keyed->provider, REASON_BAD_PARAMETER,
                       "the output has room for %zu bytes of %zu", room, len);
}

static inline void keyed_count(const struct keyed *keyed, enum counter kind,
                               uint64_t amount) {
  counters_add(keyed->provider->counters, kind, amount);
}

#endif

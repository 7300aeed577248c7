// SPDX-License-Identifier: MIT
// The end of every authenticating stub: hand the tag out, or only say whether
// it is right.

#ifndef XOM_CRYPTO_TAG_H
#define XOM_CRYPTO_TAG_H

#include "job.h"

#include <xom/stub.h>

static inline uint64_t load64(const uint8_t *from) {
  uint64_t value;
  __builtin_memcpy(&value, from, 8);
  return value;
}

static inline void store_declassified64(uint8_t *to, uint64_t value) {
  value = xom_declassify(value);
  __builtin_memcpy(to, &value, 8);
}

// JOB_DONE if `difference` is zero. This one bit is all that becomes public.
static inline uint64_t done_unless(uint64_t difference) {
  return xom_declassify(xom_pin(~difference & (difference - 1)) >> 63);
}

// `words` is the secret tag, as `count` little-endian words.
static inline uint64_t finish_tag(uint64_t flags, const struct job_tag *tag,
                                  const uint64_t *words, int count) {
  if (flags & JOB_WRITE_TAG) {
    uint8_t *out = tag->out;
#pragma unroll
    for (int i = 0; i < count; i++)
      store_declassified64(out + 8 * i, words[i]);
    return JOB_DONE;
  }
  uint64_t difference = 0;
#pragma unroll
  for (int i = 0; i < count; i++)
    difference |=
        (words[i] ^ load64(tag->expected + 8 * i)) & load64(tag->mask + 8 * i);
  return done_unless(difference);
}

#endif

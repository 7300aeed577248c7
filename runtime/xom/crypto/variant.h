// SPDX-License-Identifier: MIT
// One implementation of an algorithm.

#ifndef XOM_CRYPTO_VARIANT_H
#define XOM_CRYPTO_VARIANT_H

#include "derive.h"

#include <xom/template.h>

#pragma GCC visibility push(hidden)

struct variant {
  const char *name;
  // Each takes a job of the algorithm's kind. If there is a second, it is the
  // one that decrypts. The variant runs where the first one's features are.
  const struct xom_template *code[2];
  // Makes the stubs' secrets. Its context is a struct key_source.
  xom_derive *derive;
  // A keyless stub for `derive` to call, or null.
  const struct xom_template *setup;
};

struct key_source {
  // Of a length that the algorithm accepts.
  const uint8_t *bytes;
  size_t len;
  // The entry of the variant's `setup`.
  const void *setup;
};

// Each is ordered fastest first, and ends with a null name.
extern const struct variant xom_ctr128_variants[], xom_ctr256_variants[],
    xom_xts128_variants[], xom_xts256_variants[], xom_gcm128_variants[],
    xom_gcm256_variants[], xom_chacha_variants[], xom_hmac_variants[],
    xom_password_variants[];

#pragma GCC visibility pop

#endif

// SPDX-License-Identifier: MIT

#include "algorithm.h"

#if defined(__x86_64__)
#include "chacha_avx2.h"
#include "chacha_avx512.h"
#include "chacha_ssse3.h"
#define VARIANTS(X) X(avx512) X(avx2) X(ssse3)
#elif defined(__aarch64__)
#include "chacha_neon.h"
#define VARIANTS(X) X(neon)
#else
#include "chacha_rvv.h"
#include "chacha_zvkb.h"
#define VARIANTS(X) X(zvkb) X(rvv)
#endif

static void derive(void *secrets, const void *context) {
  const struct key_source *key = context;
  memcpy(secrets, key->bytes, 32);
}

#define VARIANT(name) {#name, {&xom_chacha_##name##_template}, derive, NULL},

const struct variant xom_chacha_variants[] = {VARIANTS(VARIANT){0}};

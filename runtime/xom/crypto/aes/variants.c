// SPDX-License-Identifier: MIT
// The AES variants, and how each mode makes its key material.

#include "../variant.h"
#include "expand.h"
#include "secrets.h"

// X(name, lanes in a vector, ...), fastest first.
#if defined(__x86_64__)
#define VARIANTS(X, bits)                                                      \
  X(vaes512, 4, bits) X(vaes256, 2, bits) X(aesni, 1, bits)
#elif defined(__aarch64__)
#define VARIANTS(X, bits) X(armv8, 1, bits)
#else
#define VARIANTS(X, bits) X(zvkned, 1, bits)
#endif

#define CALL(stub, ...)                                                        \
  stub##_call(xom_template_code(&stub##_template) + stub##_template.entry,     \
              __VA_ARGS__)

static void derive_ctr(void *secrets, const void *context) {
  const struct key_source *key = context;
  CALL(aes_expand, secrets, key->bytes, AES_ROUNDS_FOR(key->len));
}

static void derive_xts(void *secrets, const void *context) {
  const struct key_source *key = context;
  struct xts_secrets *xts = secrets;
  size_t half = key->len / 2;
  CALL(aes_expand, &xts->encrypt, key->bytes, AES_ROUNDS_FOR(half));
  CALL(aes_expand, &xts->tweak, key->bytes + half, AES_ROUNDS_FOR(half));
  CALL(aes_invert, &xts->decrypt, &xts->encrypt, AES_ROUNDS_FOR(half));
}

static void derive_gcm(struct gcm_secrets *gcm, const struct key_source *key,
                       int lanes) {
  derive_ctr(&gcm->cipher, key);
  CALL(ghash_expand, &gcm->powers, &gcm->cipher, AES_ROUNDS_FOR(key->len),
       lanes);
}

#define DERIVE_GCM(name, lanes, bits)                                          \
  static void derive_gcm_##name(void *secrets, const void *context) {          \
    derive_gcm(secrets, context, lanes);                                       \
  }
VARIANTS(DERIVE_GCM, )

#define TEMPLATE(stub, name, bits) aes_##stub##_##bits##_##name##_template
#define DECLARE(name, lanes, bits)                                             \
  extern const struct xom_template TEMPLATE(ctr, name, bits),                  \
      TEMPLATE(gcm, name, bits), TEMPLATE(xts_encrypt, name, bits),            \
      TEMPLATE(xts_decrypt, name, bits);
#define CTR(name, lanes, bits)                                                 \
  {#name, {&TEMPLATE(ctr, name, bits)}, derive_ctr, NULL},
#define GCM(name, lanes, bits)                                                 \
  {#name, {&TEMPLATE(gcm, name, bits)}, derive_gcm_##name, NULL},
#define XTS(name, lanes, bits)                                                 \
  {#name,                                                                      \
   {&TEMPLATE(xts_encrypt, name, bits), &TEMPLATE(xts_decrypt, name, bits)},   \
   derive_xts,                                                                 \
   NULL},

VARIANTS(DECLARE, 128)
VARIANTS(DECLARE, 256)

const struct variant xom_ctr128_variants[] = {VARIANTS(CTR, 128){0}};
const struct variant xom_ctr256_variants[] = {VARIANTS(CTR, 256){0}};
const struct variant xom_gcm128_variants[] = {VARIANTS(GCM, 128){0}};
const struct variant xom_gcm256_variants[] = {VARIANTS(GCM, 256){0}};
const struct variant xom_xts128_variants[] = {VARIANTS(XTS, 128){0}};
const struct variant xom_xts256_variants[] = {VARIANTS(XTS, 256){0}};

// SPDX-License-Identifier: MIT

#include "ciphers.h"

// X(OpenSSL's name, libxom's, kind, mode, bytes of key, bytes of IV)
#define CIPHERS(X)                                                             \
  X("AES-128-CTR", AES_128_CTR, plain, EVP_CIPH_CTR_MODE, 16, 16)              \
  X("AES-256-CTR", AES_256_CTR, plain, EVP_CIPH_CTR_MODE, 32, 16)              \
  X("AES-128-XTS", AES_128_XTS, plain, EVP_CIPH_XTS_MODE, 32, 16)              \
  X("AES-256-XTS", AES_256_XTS, plain, EVP_CIPH_XTS_MODE, 64, 16)              \
  X("AES-128-GCM", AES_128_GCM, aead, EVP_CIPH_GCM_MODE, 16, 12)               \
  X("AES-256-GCM", AES_256_GCM, aead, EVP_CIPH_GCM_MODE, 32, 12)               \
  X("ChaCha20-Poly1305", CHACHA20_POLY1305, aead, EVP_CIPH_STREAM_CIPHER, 32,  \
    12)

static const OSSL_PARAM *describable(void *provider) {
  static const OSSL_PARAM list[] = {PARAM_SIZE(OSSL_CIPHER_PARAM_MODE),
                                    PARAM_SIZE(OSSL_CIPHER_PARAM_KEYLEN),
                                    PARAM_SIZE(OSSL_CIPHER_PARAM_IVLEN),
                                    PARAM_SIZE(OSSL_CIPHER_PARAM_BLOCK_SIZE),
                                    PARAM_SIZE(OSSL_CIPHER_PARAM_AEAD),
                                    PARAM_SIZE(OSSL_CIPHER_PARAM_CUSTOM_IV),
                                    PARAM_END};
  return list;
}

static int describe(const struct cipher *cipher, OSSL_PARAM params[]) {
  bool ok = true;
  for (OSSL_PARAM *p = params; ok && p && p->key; p++)
    if (param_is(p, OSSL_CIPHER_PARAM_MODE))
      ok = param_put_size(p, cipher->mode);
    else if (param_is(p, OSSL_CIPHER_PARAM_KEYLEN))
      ok = param_put_size(p, cipher->key_len);
    else if (param_is(p, OSSL_CIPHER_PARAM_IVLEN))
      ok = param_put_size(p, cipher->iv_len);
    else if (param_is(p, OSSL_CIPHER_PARAM_BLOCK_SIZE))
      ok = param_put_size(p, 1);
    else if (param_is(p, OSSL_CIPHER_PARAM_AEAD))
      ok = param_put_size(p, cipher_is_aead(cipher));
    else if (param_is(p, OSSL_CIPHER_PARAM_CUSTOM_IV))
      ok = param_put_size(p, cipher->mode != EVP_CIPH_CTR_MODE);
  return ok;
}

// OpenSSL does not say which cipher it means, so each needs these two
// functions.
#define DEFINE_FUNCTIONS(name, id, kind, mode, key_len, iv_len)                \
  static const struct cipher cipher_##id = {XOM_##id, mode, key_len, iv_len};  \
  static void *new_##id(void *provider) {                                      \
    return kind##_new(provider, &cipher_##id);                                 \
  }                                                                            \
  static int describe_##id(OSSL_PARAM params[]) {                              \
    return describe(&cipher_##id, params);                                     \
  }                                                                            \
  static const OSSL_DISPATCH functions_##id[] = {                              \
      DISPATCH(OSSL_FUNC_CIPHER_NEWCTX, new_##id),                             \
      DISPATCH(OSSL_FUNC_CIPHER_DUPCTX, keyed_copy),                           \
      DISPATCH(OSSL_FUNC_CIPHER_FREECTX, keyed_free),                          \
      DISPATCH(OSSL_FUNC_CIPHER_ENCRYPT_INIT, kind##_encrypt_init),            \
      DISPATCH(OSSL_FUNC_CIPHER_DECRYPT_INIT, kind##_decrypt_init),            \
      DISPATCH(OSSL_FUNC_CIPHER_UPDATE, kind##_update),                        \
      DISPATCH(OSSL_FUNC_CIPHER_CIPHER, kind##_cipher),                        \
      DISPATCH(OSSL_FUNC_CIPHER_FINAL, kind##_final),                          \
      DISPATCH(OSSL_FUNC_CIPHER_GET_PARAMS, describe_##id),                    \
      DISPATCH(OSSL_FUNC_CIPHER_GETTABLE_PARAMS, describable),                 \
      DISPATCH(OSSL_FUNC_CIPHER_GET_CTX_PARAMS, kind##_get_params),            \
      DISPATCH(OSSL_FUNC_CIPHER_SET_CTX_PARAMS, kind##_set_params),            \
      DISPATCH(OSSL_FUNC_CIPHER_GETTABLE_CTX_PARAMS, kind##_gettable),         \
      DISPATCH(OSSL_FUNC_CIPHER_SETTABLE_CTX_PARAMS, kind##_settable),         \
      {0, NULL}};
CIPHERS(DEFINE_FUNCTIONS)

#define ENTRY(name, id, ...) {name, "provider=xom", functions_##id, NULL},
const OSSL_ALGORITHM xom_ciphers[] = {CIPHERS(ENTRY){NULL, NULL, NULL, NULL}};

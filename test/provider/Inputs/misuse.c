// SPDX-License-Identifier: MIT
// A wrong call fails, with its cause on OpenSSL's queue.

#include "pair.h"

static uint8_t key[64], iv[16], text[64], tag[16];
static int len;

static EVP_CIPHER_CTX *start(const char *name, const uint8_t *with_key,
                             const uint8_t *with_iv, int encrypts) {
  subject = name;
  EVP_CIPHER *cipher = fetch_cipher(OURS, name);
  EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
  REQUIRE(
      EVP_CipherInit_ex(context, cipher, NULL, with_key, with_iv, encrypts));
  EVP_CIPHER_free(cipher);
  return context;
}

static bool update(EVP_CIPHER_CTX *context, int size) {
  return EVP_CipherUpdate(context, text, &len, text, size);
}

static void aead_misuse(const char *name) {
  EVP_CIPHER_CTX *context = start(name, NULL, iv, 1);
  REQUIRE(!update(context, 16) && queued("needs a key"));
  EVP_CIPHER_CTX_free(context);

  context = start(name, key, NULL, 0);
  REQUIRE(!update(context, 16) && queued("a new IV"));
  EVP_CIPHER_CTX_free(context);

  context = start(name, key, iv, 1);
  REQUIRE(update(context, 16));
  REQUIRE(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, 16, tag) <= 0 &&
          queued("'tag'"));
  REQUIRE(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, 129, NULL) <=
              0 &&
          queued("'ivlen'"));
  REQUIRE(EVP_CipherFinal_ex(context, text, &len));
  // A nonce is never used twice unless the caller gives it twice.
  REQUIRE(EVP_CipherInit_ex(context, NULL, NULL, NULL, NULL, 1));
  REQUIRE(!update(context, 16) && queued("a new IV"));

  // The tag that it has just made does not count as the expected one.
  REQUIRE(EVP_CipherInit_ex(context, NULL, NULL, NULL, iv, 0));
  REQUIRE(update(context, 16));
  REQUIRE(!EVP_CipherFinal_ex(context, text, &len) && queued("needs the tag"));

  uint8_t header[13] = {[12] = 15};
  REQUIRE(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_TLS1_AAD, 13, header) <=
              0 &&
          queued("'tlsaad'"));
  EVP_CIPHER_CTX_free(context);
}

void misuse(void) {
  fill(key, sizeof key);
  aead_misuse("AES-128-GCM");
  aead_misuse("ChaCha20-Poly1305");

  EVP_CIPHER_CTX *context = start("AES-128-XTS", key, iv, 1);
  REQUIRE(!update(context, 15) && queued("not 15"));
  // A refused key does not leave the old one in use.
  static const uint8_t equal_halves[32];
  REQUIRE(!EVP_CipherInit_ex(context, NULL, NULL, equal_halves, iv, 1) &&
          queued("must differ"));
  REQUIRE(!update(context, 16) && queued("needs a key"));
  EVP_CIPHER_CTX_free(context);
}

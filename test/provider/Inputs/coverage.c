// SPDX-License-Identifier: MIT
// Every short length works up to the end of a page, and so does what the
// provider leaves to OpenSSL.

#include "pair.h"

#include <openssl/rand.h>
#include <sys/mman.h>

enum { PAGE = 4096, LONGEST = 2100 };

static void every_length(const char *name, size_t shortest, uint8_t *page_end) {
  uint8_t key[EVP_MAX_KEY_LENGTH], iv[16], expected[LONGEST];
  fill(key, sizeof key), fill(iv, sizeof iv);
  subject = name;
  EVP_CIPHER_CTX *contexts[SIDES];
  EACH_SIDE(side) {
    EVP_CIPHER *cipher = fetch_cipher(side, name);
    contexts[side] = EVP_CIPHER_CTX_new();
    REQUIRE(EVP_EncryptInit_ex(contexts[side], cipher, NULL, key, NULL));
    EVP_CIPHER_free(cipher);
  }
  for (size_t len = shortest; len <= LONGEST; len++) {
    uint8_t *text = page_end - len;
    int out_len;
    EACH_SIDE(side)
    REQUIRE(EVP_EncryptInit_ex(contexts[side], NULL, NULL, NULL, iv));
    REQUIRE(EVP_EncryptUpdate(contexts[PEER], expected, &out_len, text, len));
    REQUIRE(EVP_EncryptUpdate(contexts[OURS], text, &out_len, text, len));
    REQUIRE(memcmp(text, expected, len) == 0);
  }
  EACH_SIDE(side) EVP_CIPHER_CTX_free(contexts[side]);
}

static void left_to_openssl(void) {
  subject = "other algorithms";
  uint8_t first[16], second[16];
  REQUIRE(RAND_bytes_ex(libraries[OURS], first, sizeof first, 0) &&
          RAND_bytes_ex(libraries[OURS], second, sizeof second, 0) &&
          memcmp(first, second, sizeof first) != 0);
  EVP_PKEY *key = EVP_PKEY_Q_keygen(libraries[OURS], NULL, "ED25519");
  EVP_CIPHER *cipher = EVP_CIPHER_fetch(libraries[OURS], "AES-128-CBC", NULL);
  REQUIRE(key && cipher);
  EVP_PKEY_free(key);
  EVP_CIPHER_free(cipher);
}

void coverage(void) {
  uint8_t *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(mprotect(pages + PAGE, PAGE, PROT_NONE) == 0);
  every_length("AES-128-CTR", 0, pages + PAGE);
  every_length("AES-256-XTS", 16, pages + PAGE);
  every_length("AES-128-GCM", 0, pages + PAGE);
  every_length("ChaCha20-Poly1305", 0, pages + PAGE);
  left_to_openssl();
}

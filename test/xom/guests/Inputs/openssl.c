// SPDX-License-Identifier: MIT
// The control. It is loaded at run time, so that no cross build needs OpenSSL.

#include "check.h"
#include "subject.h"

#include <dlfcn.h>

static void *find(const char *name) {
  void *function = dlsym(dlopen("libcrypto.so.3", RTLD_LAZY), name);
  check_equal(name, function != NULL, true);
  return function;
}

// Every argument of these functions is an integer or a pointer.
#define CALL(name, ...) call(#name, (uintptr_t[5]){__VA_ARGS__})
static uintptr_t call(const char *name, const uintptr_t a[5]) {
  typedef uintptr_t function(uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                             uintptr_t);
  return ((function *)find(name))(a[0], a[1], a[2], a[3], a[4]);
}

void load_openssl(void) {
  CALL(EVP_CIPHER_fetch, 0, (uintptr_t)"aes-128-ctr");
  CALL(EVP_MD_fetch, 0, (uintptr_t)"sha256");
}

static const uint8_t zeros[MAX_MESSAGE];
static enum xom_algorithm current;
static uintptr_t context;

static bool set_key(enum xom_algorithm algorithm, const char *variant,
                    const uint8_t *key, size_t key_len) {
  (void)variant;
  current = algorithm;
  int done = 1;
  if (algorithm == XOM_PASSWORD_HASH) {
    context = CALL(CRYPTO_memdup, (uintptr_t)key, key_len);
  } else if (algorithm == XOM_HMAC_SHA256) {
    context = CALL(HMAC_CTX_new, 0);
    done = CALL(HMAC_Init_ex, context, (uintptr_t)key, key_len,
                CALL(EVP_sha256, 0));
  } else {
    context = CALL(EVP_CIPHER_CTX_new, 0);
    uintptr_t cipher =
        CALL(EVP_CIPHER_fetch, 0, (uintptr_t)xom_algorithm_name(algorithm));
    done = CALL(EVP_EncryptInit_ex2, context, cipher, (uintptr_t)key,
                (uintptr_t)zeros);
  }
  CHECK_EQUAL(done, 1);
  return true;
}

static void use(size_t len) {
  static uint8_t text[MAX_MESSAGE];
  int written, done;
  if (current == XOM_PASSWORD_HASH)
    done = (int)CALL(CRYPTO_memcmp, context, (uintptr_t)zeros, 32) != 0;
  else if (current == XOM_HMAC_SHA256)
    done = CALL(HMAC_Update, context, (uintptr_t)zeros, len);
  else
    done = CALL(EVP_EncryptUpdate, context, (uintptr_t)text,
                (uintptr_t)&written, (uintptr_t)zeros, len);
  CHECK_EQUAL(done, 1);
}

const struct subject openssl = {set_key, use, NULL};

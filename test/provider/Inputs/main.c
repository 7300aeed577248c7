// SPDX-License-Identifier: MIT
// Runs the groups of checks that the arguments name.

#include "pair.h"

OSSL_LIB_CTX *libraries[SIDES];
_Thread_local const char *subject = "start";
static _Thread_local unsigned short seed[3] = {20, 27, 1};

size_t below(size_t limit) { return nrand48(seed) % limit; }

void fill(void *bytes, size_t len) {
  for (uint8_t *byte = bytes; len--; byte++)
    *byte = nrand48(seed) >> 8;
}

EVP_CIPHER *fetch_cipher(enum side side, const char *name) {
  EVP_CIPHER *cipher = EVP_CIPHER_fetch(libraries[side], name, NULL);
  REQUIRE(cipher);
  const char *from = OSSL_PROVIDER_get0_name(EVP_CIPHER_get0_provider(cipher));
  REQUIRE(strcmp(from, side == OURS ? "xom" : "default") == 0);
  return cipher;
}

bool queued(const char *text) {
  const char *data;
  bool found = false;
  while (ERR_get_error_all(NULL, NULL, NULL, &data, NULL))
    found |= strstr(data, text) != NULL;
  return found;
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } groups[] = {{"ciphers", ciphers},         {"coverage", coverage},
                {"misuse", misuse},           {"macs", macs},
                {"concurrency", concurrency}, {"tls", tls}};
  setvbuf(stdout, NULL, _IONBF, 0);
  EACH_SIDE(side) libraries[side] = OSSL_LIB_CTX_new();
  REQUIRE(OSSL_LIB_CTX_load_config(libraries[OURS], getenv("XOM_CONF")));
  printf("OpenSSL %s\n", OpenSSL_version(OPENSSL_VERSION_STRING));
  for (int i = 1; i < argc; i++) {
    size_t group = 0;
    while (strcmp(groups[group].name, argv[i]) != 0)
      REQUIRE(++group < COUNT(groups));
    groups[group].run();
    printf("%s: ok\n", argv[i]);
  }
  EACH_SIDE(side) OSSL_LIB_CTX_free(libraries[side]);
}

// SPDX-License-Identifier: MIT
// Two OpenSSLs in one process: ours has the configuration in XOM_CONF, and the
// peer only the default provider.

#ifndef PAIR_H
#define PAIR_H

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum side { OURS, PEER, SIDES };
#define EACH_SIDE(name) for (enum side name = OURS; (name) < SIDES; (name)++)
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define REQUIRE(condition)                                                     \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "%s:%d: %s: not %s\n", __FILE__, __LINE__, subject,      \
              #condition);                                                     \
      ERR_print_errors_fp(stderr);                                             \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

extern OSSL_LIB_CTX *libraries[SIDES];
// What is being tested, for a failure's message.
extern _Thread_local const char *subject;

// Seeded, and of this thread alone.
size_t below(size_t limit);
void fill(void *bytes, size_t len);

// Checks that the side's own provider answers.
EVP_CIPHER *fetch_cipher(enum side side, const char *name);
// The latest error has this text. Empties the queue.
bool queued(const char *text);

void ciphers(void), coverage(void), misuse(void), macs(void), concurrency(void),
    tls(void);
// One random message of each cipher, with new keys.
void compare_ciphers_once(void);

#endif

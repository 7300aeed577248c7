// SPDX-License-Identifier: MIT
// Checks, seeded random numbers, and a walk over the variants.

#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xom/crypto.h>

// What the test is doing, for the message of a failed check.
static char context[200];

static inline void check_at(bool holds, const char *text, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: failed: %s\n  in: %s\n", line, text, context);
    exit(1);
  }
}

static inline void expect_at(enum xom_status wanted, enum xom_status status,
                             const char *text, int line) {
  if (status != wanted)
    fprintf(stderr, "status %d, not %d: %s\n", status, wanted,
            xom_strerror(status));
  check_at(status == wanted, text, line);
}

#define CHECK(condition) check_at(condition, #condition, __LINE__)
#define EXPECT(status, call) expect_at(status, call, #call, __LINE__)
#define OK(call) EXPECT(XOM_OK, call)

static unsigned short random_state[3] = {1, 2, 3};

static inline size_t random_below(size_t limit) {
  return nrand48(random_state) % limit;
}

static inline void randomize(void *bytes, size_t len) {
  for (size_t i = 0; i < len; i++)
    ((uint8_t *)bytes)[i] = nrand48(random_state) >> 20;
}

static inline bool all_are(const uint8_t *bytes, size_t len, uint8_t value) {
  return !len || (*bytes == value && !memcmp(bytes, bytes + 1, len - 1));
}

static inline bool named(enum xom_algorithm algorithm, const char *part) {
  return strstr(xom_algorithm_name(algorithm), part);
}

static inline bool is_aead(enum xom_algorithm algorithm) {
  return named(algorithm, "gcm") || algorithm == XOM_CHACHA20_POLY1305;
}

static inline size_t usual_key_len(enum xom_algorithm algorithm) {
  return (named(algorithm, "128") ? 16 : 32) *
         (named(algorithm, "xts") ? 2 : 1);
}

static inline size_t usual_iv_len(enum xom_algorithm algorithm) {
  return is_aead(algorithm) ? 12 : named(algorithm, "aes") ? 16 : 0;
}

// Null, after saying so, if the CPU lacks the variant.
static inline struct xom_key *key_or_skip(enum xom_algorithm algorithm,
                                          const char *variant,
                                          const void *bytes, size_t len) {
  struct xom_key *key;
  enum xom_status status =
      xom_key_new_variant(&key, algorithm, variant, bytes, len);
  if (status == XOM_ERR_CPU)
    printf("%s %s: skipped: %s\n", xom_algorithm_name(algorithm), variant,
           xom_strerror(status));
  else
    OK(status);
  return key;
}

// Calls `test` with a random key of each variant that the CPU has.
static inline void each_variant(enum xom_algorithm algorithm,
                                void (*test)(enum xom_algorithm,
                                             struct xom_key *)) {
  const char *variant;
  for (size_t i = 0; (variant = xom_variant_name(algorithm, i)); i++) {
    uint8_t bytes[64];
    randomize(bytes, sizeof bytes);
    snprintf(context, sizeof context, "%s %s", xom_algorithm_name(algorithm),
             variant);
    struct xom_key *key =
        key_or_skip(algorithm, variant, bytes, usual_key_len(algorithm));
    if (key)
      test(algorithm, key);
    xom_key_free(key);
  }
}

#endif

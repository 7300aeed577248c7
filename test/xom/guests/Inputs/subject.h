// SPDX-License-Identifier: MIT
// A library whose leavings are scanned.

#ifndef TEST_SUBJECT_H
#define TEST_SUBJECT_H

#include <stdbool.h>
#include <xom.h>
#include <xom/crypto.h>

enum { MAX_MESSAGE = 4096 };

struct subject {
  // Returns false if the CPU lacks the variant.
  bool (*set_key)(enum xom_algorithm algorithm, const char *variant,
                  const uint8_t *key, size_t key_len);
  // Works on zeros in every way, and leaves a message unfinished.
  void (*use)(size_t len);
  void (*free_key)(void);
};

extern const struct subject libxom, openssl;

// The slow part of its first use, for children to share.
void load_openssl(void);

#endif

/* SPDX-License-Identifier: MIT */
/* The tweakable block cipher QARMA-64. No branch or address depends on the key,
 * the tweak or the data. */
#ifndef REGVAULT_QARMA64_H
#define REGVAULT_QARMA64_H

#include <stdint.h>

enum qarma64_direction { QARMA64_ENCRYPT, QARMA64_DECRYPT };
enum qarma64_sbox { QARMA64_SIGMA0, QARMA64_SIGMA1, QARMA64_SIGMA2 };
enum { QARMA64_MIN_ROUNDS = 5, QARMA64_MAX_ROUNDS = 7 };

struct qarma64_key {
  uint64_t w0; /* whitening key */
  uint64_t k0; /* core key */
};

/* Any variant, in portable C. */
uint64_t qarma64(enum qarma64_sbox sbox, unsigned rounds,
                 enum qarma64_direction direction, struct qarma64_key key,
                 uint64_t tweak, uint64_t block);

/* The variant that the instructions use, by the fastest path that this host
 * has. */
uint64_t qarma64_sigma2_r7(enum qarma64_direction direction,
                           struct qarma64_key key, uint64_t tweak,
                           uint64_t block);

#endif

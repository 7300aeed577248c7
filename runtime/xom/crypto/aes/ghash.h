// SPDX-License-Identifier: MIT
// GHASH, with the powers of H as immediates.
//
// The running hash is a vector, to be added to the next vector of input. A
// batch leaves it spread over the lanes; absorbing one more whole vector
// gathers it in the first.

#ifndef XOM_CRYPTO_AES_GHASH_H
#define XOM_CRYPTO_AES_GHASH_H

#include "../vector/vector.h"
#include "secrets.h"

INLINE size_t stride_offset(int index) {
  return offsetof(struct gcm_secrets, powers.strides[index]);
}

// Where H^exponent is in the key material. The lower powers follow it.
INLINE size_t power_offset(int exponent) {
  return offsetof(struct gcm_secrets, powers.lanes[GHASH_POWERS - exponent]);
}

enum {
  STRIDE_REGISTERS = GHASH_STRIDES * 3 / 2,
  // It gains little with one lane, and the page has no room for it beside
  // AES-256 at 512 bits.
  SHARES_REDUCTION = VEC_BLOCKS == 2 || (VEC_BLOCKS == 4 && AES_BITS == 128),
};

// Element i multiplies a vector that i more follow in its batch.
struct strides {
  struct factor factors[GHASH_STRIDES];
};

INLINE void strides_load(struct strides *strides) {
  UNROLL for (int i = 0; i < GHASH_STRIDES; i += 2) {
    vec lower = xom_pin_vector(vec_repeat_secret_here(stride_offset(i)));
    vec higher = xom_pin_vector(vec_repeat_secret_here(stride_offset(i + 1)));
    factor_pair(&strides->factors[i], lower, higher);
  }
}

INLINE vec ghash_load(const uint8_t *from) {
  return ghash_order(vec_load(from));
}

// Absorbs whole vectors, at least one, in batches with one reduction each. The
// first batch takes the odd ones, and so enters the loop part-way.
INLINE vec ghash_vectors(const struct strides *strides, vec hash,
                         const uint8_t *in, size_t vectors) {
  _Static_assert(GHASH_STRIDES == 4, "there is a case for each");
  const uint8_t *last = in + vectors * VEC_SIZE;
  const uint8_t *end = in + ((vectors - 1) % GHASH_STRIDES + 1) * VEC_SIZE;
  struct products sum = {0};
  vec next = hash ^ ghash_load(in);
  switch (vectors % GHASH_STRIDES) {
    for (;;) {
    default:
      sum = (struct products){0};
      products_add(&sum, next, strides->factors[3]);
      next = ghash_load(end - 3 * VEC_SIZE);
    case 3:
      products_add(&sum, next, strides->factors[2]);
      next = ghash_load(end - 2 * VEC_SIZE);
    case 2:
      products_add(&sum, next, strides->factors[1]);
      next = ghash_load(end - VEC_SIZE);
    case 1:
      products_add(&sum, next, strides->factors[0]);
      hash = ghash_reduce(sum);
      if (end == last)
        return hash;
      next = hash ^ ghash_load(end);
      end += GHASH_STRIDES * VEC_SIZE;
    }
  }
}

// Bytes, to be padded with zeros, and then perhaps the block of lengths.
struct ghash_input {
  const uint8_t *bytes;
  size_t len;
  size_t ends;
  uint64_t lengths[2];
};

// Returns the hash gathered, for which a spread one needs a vector of input.
// Without `resident`, the strides are built when there is use for them.
INLINE vec ghash_absorb(const struct strides *resident, vec hash,
                        struct ghash_input input) {
  const uint8_t *in = input.bytes;
  size_t len = input.len, ends = input.ends;
  if (len >= 2 * VEC_SIZE) {
    struct strides strides;
    if (resident)
      strides = *resident;
    else
      strides_load(&strides);
    size_t vectors = len / VEC_SIZE - 1;
    hash = ghash_vectors(&strides, hash, in, vectors);
    in += vectors * VEC_SIZE;
    len -= vectors * VEC_SIZE;
  }
  if (!len && !ends)
    return hash;

  vec powers = vec_secret_here(power_offset(VEC_BLOCKS));
  vec lengths = vec_from_block(
      ghash_of_integers(input.lengths[0] * 8, input.lengths[1] * 8));
  do {
    struct products sum = {0};
    size_t blocks = VEC_BLOCKS;
    if (len >= VEC_SIZE) {
      hash ^= ghash_load(in);
      in += VEC_SIZE;
      len -= VEC_SIZE;
    } else if (len) {
      hash ^= ghash_order(vec_load_partial(in, len));
      blocks = (len + BLOCK_SIZE - 1) / BLOCK_SIZE;
      len = 0;
    } else {
      hash ^= lengths;
      blocks = 1;
      ends = 0;
    }
    // The lengths share a reduction with the last text, which moves up a power.
    if (SHARES_REDUCTION && !len && ends) {
      ends = 0;
      products_add(&sum, vec_align_to_end(lengths, 1), factor_of(powers));
      powers = vec_push_lane(powers,
                             block_secret_here(power_offset(VEC_BLOCKS + 1)));
    }
    products_add(&sum, vec_align_to_end(hash, blocks), factor_of(powers));
    hash = vec_from_block(vec_fold(ghash_reduce(sum)));
  } while (len || ends);
  return hash;
}

#endif

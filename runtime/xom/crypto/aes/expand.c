// SPDX-License-Identifier: MIT
// Key expansion. These stubs have no key of their own: being compiled by xomgen
// makes them constant-time, and leaves nothing in a register or on the stack.
// They are built for one lane, and serve every variant.

#include "../vector/vector.h"
#include "secrets.h"

_Static_assert(VEC_BLOCKS == 1, "a vector is used as a block");

INLINE block load_secret(const uint8_t *from) {
  return xom_classify_vector(block_load(from));
}

// The round key that follows `newer`. `older` is one key length back.
INLINE block next_key(block older, block newer, uint32_t round_constant) {
  block word = aes_sub_bytes(__builtin_shufflevector(newer, newer, 3, 3, 3, 3));
  if (round_constant)
    word = (word >> 8 | word << 24) ^ round_constant;
  older ^= __builtin_shufflevector(older, (block){0}, 4, 0, 1, 2);
  older ^= __builtin_shufflevector(older, (block){0}, 4, 4, 0, 1);
  return older ^ word;
}

// `rounds` is 10 for a key of 16 bytes, and 14 for one of 32.
XOM_STUB(0)
void aes_expand(struct aes_schedule *schedule, const uint8_t *key, int rounds) {
  block even = load_secret(key), odd = even;
  bool long_key = rounds == AES_MAX_ROUNDS;
  if (long_key)
    odd = load_secret(key + BLOCK_SIZE);
  block_store(schedule->keys[0], even);
  for (uint32_t round = 1, constant = 1; round <= (uint32_t)rounds; round++) {
    if (long_key)
      block_store(schedule->keys[round++], odd);
    even = next_key(even, odd, constant);
    block_store(schedule->keys[round], even);
    odd = long_key ? next_key(odd, even, 0) : even;
    constant = constant == 0x80 ? 0x1b : constant << 1;
  }
}

XOM_STUB(0)
void aes_invert(struct aes_schedule *inverse,
                const struct aes_schedule *schedule, int rounds) {
  block_store(inverse->keys[0], load_secret(schedule->keys[rounds]));
  for (int round = 1; round < rounds; round++)
    block_store(inverse->keys[round],
                aes_inverse_key(load_secret(schedule->keys[rounds - round])));
  block_store(inverse->keys[rounds], load_secret(schedule->keys[0]));
}

INLINE block encrypt_zero(const struct aes_schedule *schedule, int rounds) {
  // Only the first and the last two steps differ from the others.
  block x = block_aes_round((block){0}, load_secret(schedule->keys[0]), 0,
                            AES_MAX_ROUNDS, false);
  for (int round = 1; round < rounds - 1; round++)
    x = block_aes_round(x, load_secret(schedule->keys[round]), 1,
                        AES_MAX_ROUNDS, false);
  UNROLL for (int left = 1; left >= 0; left--) {
    x = block_aes_round(x, load_secret(schedule->keys[rounds - left]),
                        AES_MAX_ROUNDS - left, AES_MAX_ROUNDS, false);
  }
  return x;
}

// Fills in the rest of `powers` from the first, each from two half as high.
INLINE void raise(block *powers, int count) {
  UNROLL for (int i = 1; i < count; i++) {
    struct products product = {0};
    products_add(&product, powers[i / 2], factor_of(powers[(i - 1) / 2]));
    powers[i] = ghash_reduce(product);
  }
}

// `lanes` is 1, 2 or 4.
XOM_STUB(0)
void ghash_expand(struct ghash_powers *out, const struct aes_schedule *schedule,
                  int rounds, int lanes) {
  block powers[GHASH_POWERS];
  powers[0] = ghash_key(ghash_order(encrypt_zero(schedule, rounds)));
  raise(powers, GHASH_POWERS);
  UNROLL for (int i = 0; i < GHASH_POWERS; i++) {
    block_store(out->lanes[GHASH_POWERS - 1 - i], powers[i]);
  }
  powers[0] = lanes == 4 ? powers[3] : lanes == 2 ? powers[1] : powers[0];
  raise(powers, GHASH_STRIDES);
  UNROLL for (int i = 0; i < GHASH_STRIDES; i++) {
    block_store(out->strides[i], powers[i]);
  }
}

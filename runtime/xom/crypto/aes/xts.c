// SPDX-License-Identifier: MIT
// AES-XTS with ciphertext stealing. The tweaks are secrets, and stay in
// registers.

#include "../job.h"
#include "rounds.h"

enum {
  BATCH = VEC_BLOCKS == 4 ? 8 : 4,
  BATCH_SIZE = BATCH * VEC_SIZE,
  // Beside the batch and its tweaks there are two to work in.
  KEY_REGISTERS = VEC_REGISTERS - 2 * BATCH - 2,
};

// The tweak of the job's first block, in every lane.
INLINE vec first_tweak(const struct cipher_job *job) {
  vec tweak = vec_broadcast(aes_encrypt_once(
      offsetof(struct xts_secrets, tweak), block_load(job->iv)));
  uint64_t blocks = job->position / BLOCK_SIZE;
  if (UNLIKELY(blocks)) {
    for (vec power = vec_constant_here(2, 0); blocks; blocks >>= 1) {
      if (blocks & 1)
        tweak = tweak_multiply(tweak, power);
      power = tweak_multiply(power, power);
    }
  }
  return tweak;
}

INLINE void crypt_vectors(const struct aes *aes, vec *x, const vec *tweaks,
                          int count) {
  UNROLL for (int i = 0; i < count; i++) x[i] ^= tweaks[i];
  aes_rounds(aes, x, count, 0, AES_KEYS);
  UNROLL for (int i = 0; i < count; i++) x[i] ^= tweaks[i];
}

// Takes `len` bytes, which are whole batches, and returns the next tweaks.
INLINE vec crypt_batches(const struct aes *aes, vec first, const uint8_t *in,
                         uint8_t *out, size_t len) {
  // With one lane each tweak comes from the one before, as doubling is cheap.
  vec tweaks[BATCH] = {first}, x[BATCH];
  UNROLL for (int i = 1; i < BATCH; i++) {
    tweaks[i] = VEC_BLOCKS == 1 ? tweak_advance(tweaks[i - 1], 1)
                                : tweak_advance(first, i * VEC_BLOCKS);
  }
  size_t done = 0;
  do {
    UNROLL for (int i = 0; i < BATCH; i++) {
      x[i] = vec_load(in + done + i * VEC_SIZE);
    }
    crypt_vectors(aes, x, tweaks, BATCH);
    UNROLL for (int i = 0; i < BATCH; i++) {
      vec_store(out + done + i * VEC_SIZE, x[i]);
    }
    UNROLL for (int i = 0; i < BATCH; i++) {
      tweaks[i] = xom_pin_vector(
          VEC_BLOCKS == 1 ? tweak_advance(tweaks[(i + BATCH - 1) % BATCH], 1)
                          : tweak_advance(tweaks[i], BATCH * VEC_BLOCKS));
    }
  } while ((done += BATCH_SIZE) < len);
  return tweaks[0];
}

// The start of `x` becomes the ragged end of the output, and the ragged end of
// the input takes its place.
INLINE vec steal(vec x, const uint8_t *in, uint8_t *out, size_t len) {
  __builtin_assume(len > 0 && len < BLOCK_SIZE);
  unsigned __int128 mask = ((unsigned __int128)1 << 8 * len) - 1;
  vec change = x ^ vec_load_partial(in, len);
  vec_xor_partial(out, in, change, len);
  return x ^ (change & vec_from_block(block_of(mask, mask >> 64)));
}

// The last whole block and `ragged` more bytes. The block goes through the
// cipher twice, with its own tweak and the next; decryption takes them in the
// other order.
INLINE void crypt_end(const struct aes *aes, vec tweak, const uint8_t *in,
                      uint8_t *out, size_t ragged) {
  vec next = tweak_advance(tweak, 1);
  vec now = aes->decrypt ? next : tweak, later = aes->decrypt ? tweak : next;
  vec x = vec_from_block(block_load(in));
  for (;;) {
    crypt_vectors(aes, &x, &now, 1);
    if (!ragged)
      break;
    x = steal(x, in + BLOCK_SIZE, out + BLOCK_SIZE, ragged);
    now = later;
    // Pinned, so that the rounds are not compiled twice.
    ragged = xom_pin((size_t)0);
  }
  block_store(out, vec_first(x));
}

INLINE void crypt_unit(const struct cipher_job *job, bool decrypt) {
  size_t ragged = job->len % BLOCK_SIZE, whole = job->len - ragged;
  if (!whole)
    return;
  vec tweaks = tweak_stagger(first_tweak(job));
  struct aes aes;
  aes_load(&aes,
           decrypt ? offsetof(struct xts_secrets, decrypt)
                   : offsetof(struct xts_secrets, encrypt),
           decrypt, KEY_REGISTERS);

  const uint8_t *in = job->in;
  uint8_t *out = job->out;
  size_t last = whole - BLOCK_SIZE, plain = ragged ? last : whole;
  size_t done = plain - plain % BATCH_SIZE;
  if (done)
    tweaks = crypt_batches(&aes, tweaks, in, out, done);
  for (size_t left = plain - done; left; done += VEC_SIZE) {
    vec x = vec_load_blocks(in + done, left);
    crypt_vectors(&aes, &x, &tweaks, 1);
    vec_store_blocks(out + done, x, left);
    if (left < VEC_SIZE)
      break;
    left -= VEC_SIZE;
    tweaks = tweak_advance(tweaks, VEC_BLOCKS);
  }
  if (!ragged)
    return;

  // The first lane moves on over a part of a vector.
  for (size_t left = plain % VEC_SIZE; left; left -= BLOCK_SIZE)
    tweaks = xom_pin_vector(tweak_advance(tweaks, 1));
  crypt_end(&aes, tweaks, in + last, out + last, ragged);
}

XOM_STUB(sizeof(struct xts_secrets))
void aes_xts_encrypt(const struct cipher_job *job) { crypt_unit(job, false); }

XOM_STUB(sizeof(struct xts_secrets))
void aes_xts_decrypt(const struct cipher_job *job) { crypt_unit(job, true); }

// SPDX-License-Identifier: MIT
// AES-XTS with ciphertext stealing. The tweaks are secrets, and stay in
// registers.

#include "../job.h"
#include "rounds.h"

enum {
  BATCH = 4,
  BATCH_SIZE = BATCH * VEC_SIZE,
  // Beside the batch and its tweaks there are two to work in.
  KEY_REGISTERS = VEC_FREE_REGISTERS - 2 * BATCH - 2,
};

struct xts {
  struct aes aes;
  // Its first lane is the tweak of the block at `known_offset`.
  vec known;
  size_t known_offset;
};

INLINE vec first_tweak(const struct cipher_job *job) {
  struct aes aes;
  aes_load(&aes, offsetof(struct xts_secrets, tweak), false, 0);
  block x = block_load(job->iv);
  aes_blocks(&aes, &x, 1);

  vec tweak = vec_broadcast(x);
  uint64_t blocks = job->position / BLOCK_SIZE;
  if (__builtin_expect(blocks != 0, 0)) {
    for (vec power = vec_constant_here(2, 0); blocks; blocks >>= 1) {
      if (blocks & 1)
        tweak = tweak_multiply(tweak, power);
      power = tweak_multiply(power, power);
    }
  }
  return tweak;
}

INLINE void load_batch(vec *x, const uint8_t *in, size_t len) {
  if (__builtin_expect(len >= BATCH_SIZE, 1)) {
    UNROLL for (int i = 0; i < BATCH; i++) {
      x[i] = vec_load(in + i * VEC_SIZE);
    }
    return;
  }
  UNROLL for (int i = 0; i < BATCH; i++) x[i] = (vec){0};
  UNROLL for (int i = 0; i < BATCH; i++) {
    if (len <= (size_t)i * VEC_SIZE)
      break;
    x[i] = vec_load_blocks(in + i * VEC_SIZE, len - i * VEC_SIZE);
  }
}

INLINE void store_batch(uint8_t *out, const vec *x, size_t len) {
  if (__builtin_expect(len >= BATCH_SIZE, 1)) {
    UNROLL for (int i = 0; i < BATCH; i++) {
      vec_store(out + i * VEC_SIZE, x[i]);
    }
    return;
  }
  UNROLL for (int i = 0; i < BATCH; i++) {
    if (len <= (size_t)i * VEC_SIZE)
      break;
    vec_store_blocks(out + i * VEC_SIZE, x[i], len - i * VEC_SIZE);
  }
}

INLINE void crypt_batch(const struct aes *aes, vec *x, vec *tweaks) {
  UNROLL for (int i = 0; i < BATCH; i++) x[i] ^= tweaks[i];
  aes_rounds(aes, x, BATCH, 0, AES_KEYS);
  UNROLL for (int i = 0; i < BATCH; i++) {
    x[i] = xom_pin_vector(x[i] ^ tweaks[i]);
    tweaks[i] = xom_pin_vector(tweak_advance(tweaks[i], BATCH * VEC_BLOCKS));
  }
}

// Whole blocks, with the tweaks that start at `tweak_offset`: at most a batch
// and a block past the known one. That moves along if `remember` is set.
INLINE void crypt_blocks(struct xts *xts, const uint8_t *in, uint8_t *out,
                         size_t len, size_t tweak_offset, bool remember) {
  vec tweaks[BATCH];
  tweaks[0] = tweak_advance_each(
      vec_broadcast(vec_first(xts->known)),
      vec_lane_numbers() + (tweak_offset - xts->known_offset) / BLOCK_SIZE);
  UNROLL for (int i = 1; i < BATCH; i++) {
    tweaks[i] = tweak_advance(tweaks[0], i * VEC_BLOCKS);
  }
  for (size_t done = 0; done < len; done += BATCH_SIZE) {
    if (remember) {
      xts->known = xom_pin_vector(tweaks[0]);
      xts->known_offset = done;
    }
    vec x[BATCH];
    load_batch(x, in + done, len - done);
    crypt_batch(&xts->aes, x, tweaks);
    store_batch(out + done, x, len - done);
  }
}

// The start of the block at `last` becomes the ragged end of the output, and
// the ragged end of the input takes its place.
INLINE void steal(uint8_t *last, const uint8_t *ragged_in, size_t len) {
  const uint8_t *written = xom_written(last);
  for (size_t i = 0; i < len; i++) {
    uint8_t byte = ragged_in[i];
    last[BLOCK_SIZE + i] = written[i];
    last[i] = byte;
  }
}

// With a ragged end, the last whole block goes through the cipher twice, with
// its own tweak and the next. Decryption takes them in the other order.
INLINE void crypt_unit(const struct cipher_job *job, bool decrypt) {
  size_t ragged = job->len % BLOCK_SIZE, whole = job->len - ragged;
  if (!whole)
    return;
  struct xts xts;
  xts.known = first_tweak(job);
  xts.known_offset = 0;
  aes_load(&xts.aes,
           decrypt ? offsetof(struct xts_secrets, decrypt)
                   : offsetof(struct xts_secrets, encrypt),
           decrypt, KEY_REGISTERS);

  const uint8_t *in = job->in;
  uint8_t *out = job->out;
  size_t last = whole - BLOCK_SIZE, tweak_offset = 0;
  size_t len = decrypt && ragged ? last : whole;
  enum { BULK, BEFORE_STEALING, AFTER_STEALING } stage = BULK;
  for (;;) {
    crypt_blocks(&xts, in, out, len, tweak_offset, stage == BULK);
    if (!ragged || stage == AFTER_STEALING)
      return;
    out = job->out + last;
    len = BLOCK_SIZE;
    if (decrypt && stage == BULK) {
      stage = BEFORE_STEALING;
      in = job->in + last;
      tweak_offset = whole;
    } else {
      stage = AFTER_STEALING;
      steal(out, job->in + whole, ragged);
      in = xom_written(out);
      tweak_offset = decrypt ? last : whole;
    }
  }
}

XOM_STUB(sizeof(struct xts_secrets))
void aes_xts_encrypt(const struct cipher_job *job) { crypt_unit(job, false); }

XOM_STUB(sizeof(struct xts_secrets))
void aes_xts_decrypt(const struct cipher_job *job) { crypt_unit(job, true); }

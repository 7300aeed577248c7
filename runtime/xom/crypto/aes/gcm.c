// SPDX-License-Identifier: MIT
// AES-GCM. H, its powers and E(J0) exist only in registers and immediates.
//
// A page holds just one copy of the wide loop, so the nonce, the prefix and the
// text pass through the same code in turn, in either direction.

#include "../job.h"
#include "../tag.h"
#include "keystream.h"
#include "rounds.h"

#define LANE_POWERS offsetof(struct gcm_secrets, powers.lanes)
#define STRIDE_POWERS offsetof(struct gcm_secrets, powers.strides)

// Past this the counter would come round to J0, and for one nonce to H's block.
#define TEXT_LIMIT ((((uint64_t)1 << 32) - 2) * BLOCK_SIZE)
enum { PLAIN_NONCE_SIZE = 12 };

enum {
  BATCH = GHASH_STRIDES,
  // How often the cipher and the hash take turns within a batch.
  SLICES = 2,
  POWER_REGISTERS = VEC_REGISTERS == 16 ? 0 : BATCH,
  // Beside the batch: the counters, the hash, three sums and two to work in.
  KEY_REGISTERS = VEC_FREE_REGISTERS - BATCH - POWER_REGISTERS - 7,
};

struct gcm {
  struct aes aes;
  struct key_table strides;
  vec counters;
  // To be added to the next vector of input. A batch leaves a sum in each lane;
  // absorbing one more whole vector gathers them in the first.
  vec hash;
};

// One of the three inputs.
struct pass {
  const uint8_t *hashed;
  size_t hashed_len;
  // Empty but for the last.
  struct text text;
  // Whether `hashed` is the text's output, and so has yet to be written.
  bool hash_lags;
  // Whether the block of lengths follows.
  bool ends_hash;
};

// Absorbs `vectors` <= BATCH that end at `end`, and if `crypt` is set turns
// a batch of text as well. The two alternate, since they keep different units
// busy. All hashed input is loaded before any output is stored.
INLINE void run_batch(struct gcm *gcm, const uint8_t *end, size_t vectors,
                      struct text *text, bool crypt) {
  vec x[BATCH];
  if (crypt)
    counters_take(&gcm->counters, counter_step(xom_const64_here(VEC_BLOCKS)), x,
                  BATCH);
  struct ghash_sum sum = {0};
  vec next = gcm->hash;
  if (vectors)
    next ^= ghash_order(vec_load(end - vectors * VEC_SIZE));

  UNROLL for (int slice = 0; slice < SLICES; slice++) {
    if (__builtin_expect(xom_pin(crypt), 1))
      aes_rounds(&gcm->aes, x, BATCH, AES_KEYS * slice / SLICES,
                 AES_KEYS * (slice + 1) / SLICES);
    UNROLL for (int step = 0; step < BATCH / SLICES; step++) {
      int later = BATCH - 1 - (slice * (BATCH / SLICES) + step);
      if (__builtin_expect(xom_pin(vectors) <= (size_t)later, 0))
        continue;
      ghash_add_product(&sum, next, key_table_vec(&gcm->strides, later));
      next = later ? ghash_order(vec_load(end - later * VEC_SIZE))
                   : ghash_reduce(sum);
    }
  }
  gcm->hash = next;

  if (crypt)
    text_xor(text, x, BATCH);
}

INLINE block lengths_block(const struct aead_job *job, bool of_nonce) {
  uint64_t first = of_nonce ? 0 : job->aad_total;
  uint64_t second = of_nonce ? job->nonce_len : job->text_total;
  return block_of(__builtin_bswap64(first * 8), __builtin_bswap64(second * 8));
}

// Absorbs what the batches left, a vector at a time, and then any lengths.
INLINE void absorb_rest(struct gcm *gcm, struct pass *pass,
                        const struct aead_job *job, bool is_nonce) {
  while (pass->hashed_len || pass->ends_hash) {
    size_t len = pass->hashed_len, blocks;
    vec x;
    if (len >= VEC_SIZE) {
      x = vec_load(pass->hashed);
      blocks = VEC_BLOCKS;
      pass->hashed += VEC_SIZE;
      pass->hashed_len -= VEC_SIZE;
    } else if (len) {
      x = vec_load_partial(pass->hashed, len);
      blocks = (len + BLOCK_SIZE - 1) / BLOCK_SIZE;
      pass->hashed_len = 0;
    } else {
      x = vec_from_block(lengths_block(job, is_nonce));
      blocks = 1;
      pass->ends_hash = false;
    }
    struct ghash_sum sum = {0};
    ghash_add_product(
        &sum, vec_align_to_end(ghash_order(x) ^ gcm->hash, blocks),
        vec_secret_here(LANE_POWERS +
                        (GHASH_MAX_LANES - VEC_BLOCKS) * BLOCK_SIZE));
    gcm->hash = vec_from_block(vec_fold(ghash_reduce(sum)));
  }
}

// When encrypting, the hash runs a batch behind the cipher. When decrypting,
// perhaps in place, the cipher may not overtake it, and so waits for the end of
// the hash before it takes on the last batches.
INLINE void run_pass(struct gcm *gcm, struct pass pass,
                     const struct aead_job *job, bool is_nonce) {
  size_t batched = pass.hashed_len / VEC_SIZE;
  batched -= batched != 0;
  pass.hashed_len -= batched * VEC_SIZE;
  bool cipher_is_free = pass.hash_lags;
  size_t limit = pass.hash_lags ? 0 : BATCH;
  for (;;) {
    size_t vectors = batched < limit ? batched : limit;
    bool crypt = pass.text.len && (cipher_is_free || vectors == BATCH);
    if (vectors || crypt) {
      batched -= vectors;
      pass.hashed += vectors * VEC_SIZE;
      run_batch(gcm, pass.hashed, vectors, &pass.text, crypt);
      limit = BATCH;
      continue;
    }
    absorb_rest(gcm, &pass, job, is_nonce);
    if (!pass.text.len)
      return;
    cipher_is_free = true;
  }
}

// A running hash is stored xor the encryption of this. Without H in it, a
// serial number could be mistaken for a counter block.
INLINE block sealing_input(const struct sealed_state *state) {
  return block_load(state->serial) ^
         secret_block_here(LANE_POWERS, GHASH_MAX_LANES - 1);
}

// Sets up the counters and the hash. Returns what the final hash is xored with.
INLINE block begin_message(struct gcm *gcm, const struct aead_job *job) {
  // J0, what unseals the hash, and the counter that follows the text.
  block x[3] = {0};
  if (job->nonce_len == PLAIN_NONCE_SIZE)
    x[0] = block_of(LOAD(uint64_t, job->nonce),
                    LOAD(uint32_t, job->nonce + 8) | (uint64_t)1 << 56);
  else
    x[0] = vec_first(ghash_order(gcm->hash));
  gcm->counters =
      counters_from(x[0]) + counter_step(1 + job->position / BLOCK_SIZE);

  if (job->flags & JOB_SUSPEND)
    x[0] = sealing_input(job->suspend);
  if (job->flags & JOB_RESUME)
    x[1] = sealing_input(job->resume);
  x[2] = vec_first(
      counter_order(gcm->counters + counter_step(job->len / BLOCK_SIZE)));
  aes_blocks(&gcm->aes, x, 3);
  if (job->flags & JOB_AHEAD)
    block_store(job->ahead, x[2]);
  gcm->hash = (vec){0};
  if (job->flags & JOB_RESUME)
    gcm->hash =
        ghash_order(vec_from_block(x[1] ^ block_load(job->resume->bytes)));
  return x[0];
}

INLINE struct pass text_pass(const struct aead_job *job) {
  bool encrypt = !(job->flags & JOB_DECRYPT);
  return (struct pass){encrypt ? xom_written(job->out) : job->in,
                       job->len,
                       {job->in, job->out, job->len},
                       encrypt,
                       job->flags & JOB_FINISH};
}

XOM_STUB(sizeof(struct gcm_secrets))
uint64_t aes_gcm(const struct aead_job *job) {
  // With no nonce, J0 would be zero and E(J0) would be H.
  uint64_t limit = TEXT_LIMIT - (job->flags & JOB_AHEAD ? BLOCK_SIZE : 0);
  if (!job->nonce_len || job->position > limit ||
      job->len > limit - job->position)
    return JOB_REJECTED;

  struct gcm gcm;
  aes_load(&gcm.aes, offsetof(struct gcm_secrets, cipher), false,
           KEY_REGISTERS);
  key_table_load(&gcm.strides, STRIDE_POWERS, BATCH, POWER_REGISTERS);
  gcm.hash = gcm.counters = (vec){0};

  // In general registers, as the batches need every vector register.
  uint64_t mask[2] = {0};
  enum { NONCE, PREFIX, TEXT };
  for (int input = job->nonce_len == PLAIN_NONCE_SIZE ? PREFIX : NONCE;
       input <= TEXT; input++) {
    struct pass pass = {.text = {job->in, job->out, 0}};
    if (input == TEXT) {
      pass = text_pass(job);
    } else if (input == PREFIX) {
      block64 halves = (block64)begin_message(&gcm, job);
      mask[0] = xom_pin(halves[0]);
      mask[1] = xom_pin(halves[1]);
      pass.hashed = job->prefix;
      pass.hashed_len = job->prefix_len;
    } else {
      pass.hashed = job->nonce;
      pass.hashed_len = job->nonce_len;
      pass.ends_hash = true;
    }
    run_pass(&gcm, pass, job, input == NONCE);
  }

  block64 hash = (block64)vec_first(ghash_order(gcm.hash));
  uint64_t masked[2] = {hash[0] ^ mask[0], hash[1] ^ mask[1]};
  if (job->flags & JOB_SUSPEND)
    block_store(job->suspend->bytes, block_of(masked[0], masked[1]));
  else if (job->flags & JOB_FINISH)
    return finish_tag(job->flags, &job->tag, masked, 2);
  return JOB_DONE;
}

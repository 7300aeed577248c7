// SPDX-License-Identifier: MIT
// AES-GCM. H, its powers and E(J0) exist only in registers and immediates.

#include "../job.h"
#include "../tag.h"
#include "ghash.h"
#include "keystream.h"

// Past this the counter would come round to J0, and for one nonce to H's block.
#define TEXT_LIMIT ((((uint64_t)1 << 32) - 2) * BLOCK_SIZE)
enum { PLAIN_NONCE_SIZE = 12 };

// With 32 registers the cipher and the hash run interleaved. With 16 that would
// mean building most keys again for each batch, so they take turns instead,
// each with all the registers.
enum {
  INTERLEAVED = VEC_REGISTERS > 16,
  // The text of one turn stays in the first-level cache.
  TURN_SIZE = 8192,
  BATCH = GHASH_STRIDES,
  BATCH_SIZE = BATCH * VEC_SIZE,
  // Beside the batch and the powers, interleaving takes the counters, the hash,
  // three sums and one to work in. AVX-512 needs more, for its constants.
  WORK_REGISTERS = VEC_BLOCKS == 1 ? 6 : 9,
  KEY_REGISTERS =
      INTERLEAVED ? VEC_REGISTERS - BATCH - STRIDE_REGISTERS - WORK_REGISTERS
                  : STREAM_KEY_REGISTERS,
};

// A secret block in general registers, to leave a vector register free.
struct parked {
  uint64_t halves[2];
};

INLINE struct parked park(block x) {
  return (struct parked){{xom_pin(((block64)x)[0]), xom_pin(((block64)x)[1])}};
}

INLINE block unpark(struct parked x) {
  return block_of(x.halves[0], x.halves[1]);
}

// On RISC-V the job may change during a call, so these fields are read once.
// Were one to differ from what was checked, or from what an earlier step saw, H
// or E(J0) could be stored. Elsewhere they are read at each use, to save
// registers.
struct terms {
  uint64_t len, position, nonce_len, flags;
};

#ifdef __riscv
#define TERM(gcm, name) ((gcm)->terms.name)
#else
#define TERM(gcm, name) ((gcm)->job->name)
#endif

struct gcm {
  const struct aead_job *job;
  struct terms terms;
  struct aes aes;
  struct strides strides;
  struct counters counters;
  vec hash;
  // What the final hash is xored with.
  struct parked mask;
  // How much of the text the cipher and the hash have had.
  size_t ciphered, absorbed;
};

INLINE void load_round_keys(struct gcm *gcm) {
  aes_load(&gcm->aes, offsetof(struct gcm_secrets, cipher), false,
           KEY_REGISTERS);
}

INLINE const uint8_t *ciphertext(const struct gcm *gcm) {
  const struct aead_job *job = gcm->job;
  return TERM(gcm, flags) & JOB_DECRYPT ? job->in : xom_written(job->out);
}

// Runs the cipher and the hash side by side. Encryption is a batch ahead of the
// hash; decryption, perhaps in place, loads all of a batch before it stores.
INLINE void run_interleaved(struct gcm *gcm) {
  const uint8_t *in = gcm->job->in, *hashed = ciphertext(gcm);
  uint8_t *out = gcm->job->out;
  // A vector is left, to gather the hash.
  size_t reserved = gcm->ciphered ? gcm->ciphered : VEC_SIZE,
         len = TERM(gcm, len);
  for (; gcm->absorbed + reserved + BATCH_SIZE <= len;
       gcm->absorbed += BATCH_SIZE, gcm->ciphered += BATCH_SIZE) {
    vec x[BATCH];
    counters_take(&gcm->counters, x, BATCH);
    struct products sum = {0};
    UNROLL for (int step = 0; step <= BATCH; step++) {
      // The first vector waits for the last batch's hash, so it goes last.
      int i = (step + 1) % BATCH;
      if (step < BATCH) {
        vec next = ghash_load(hashed + gcm->absorbed + i * VEC_SIZE);
        products_add(&sum, i ? next : next ^ gcm->hash,
                     gcm->strides.factors[BATCH - 1 - i]);
      } else {
        gcm->hash = xom_pin_vector(ghash_reduce(sum));
      }
      aes_rounds(&gcm->aes, x, BATCH, AES_KEYS * step / (BATCH + 1),
                 AES_KEYS * (step + 1) / (BATCH + 1));
    }
    xor_vectors(out + gcm->ciphered, in + gcm->ciphered, x, BATCH);
  }
}

// Sets up the counters, the mask and the hash, which holds J0 on entry if the
// nonce is not a plain one.
INLINE void begin_message(struct gcm *gcm) {
  const struct aead_job *job = gcm->job;
  // J0, what unseals the hash, and the counter that follows the text.
  block x[3] = {0};
  if (LIKELY(TERM(gcm, nonce_len) == PLAIN_NONCE_SIZE))
    x[0] = block_of(LOAD(uint64_t, job->nonce),
                    LOAD(uint32_t, job->nonce + 8) | (uint64_t)1 << 56);
  else
    x[0] = vec_first(ghash_order(gcm->hash));
  struct counters counters = counters_from(x[0], true);
  counters.next += counter_step(counters, 1 + TERM(gcm, position) / BLOCK_SIZE);
  gcm->counters = counters;

  uint64_t flags = TERM(gcm, flags);
  if (flags & (JOB_SUSPEND | JOB_RESUME)) {
    // A running hash is stored xor the encryption of its serial number xor a
    // power of H, without which a serial number could be mistaken for a counter
    // block.
    x[1] = INTERLEAVED ? vec_first(gcm->strides.factors[0].value)
                       : block_secret_here(stride_offset(0));
    if (flags & JOB_SUSPEND)
      x[0] = x[1] ^ block_load(job->suspend->serial);
    if (flags & JOB_RESUME)
      x[1] ^= block_load(job->resume->serial);
  }
  if (flags & JOB_AHEAD)
    x[2] = vec_first(counter_order(
        counters.next + counter_step(counters, TERM(gcm, len) / BLOCK_SIZE)));
  aes_blocks(&gcm->aes, x, 3);
  // Or the compiler would make a copy of the rounds for each kind of job.
  flags = xom_pin(flags);
  gcm->mask = park(x[0]);
  if (flags & JOB_AHEAD)
    block_store(job->ahead, x[2]);
  gcm->hash = (vec){0};
  if (flags & JOB_RESUME)
    gcm->hash =
        ghash_order(vec_from_block(x[1] ^ block_load(job->resume->bytes)));
}

// The cipher's turn: it takes the text up to `end`.
INLINE void run_cipher(struct gcm *gcm, bool begins, size_t end) {
  const struct aead_job *job = gcm->job;
  if (!INTERLEAVED)
    load_round_keys(gcm);
  if (begins)
    begin_message(gcm);
  struct text text = {job->in + gcm->ciphered, job->out + gcm->ciphered,
                      end - gcm->ciphered};
  gcm->ciphered = end;
  if (!INTERLEAVED && text.len >= BATCH_SIZE) {
    struct parked hash = park(vec_first(gcm->hash));
    crypt_batches(&gcm->aes, &gcm->counters, &text);
    gcm->hash = vec_from_block(unpark(hash));
  }
  crypt_rest(&gcm->aes, &gcm->counters, text);
}

// A page holds one copy of each loop, so the hash's inputs queue for it.
enum { NONCE, PREFIX, TEXT, DONE };

// Where the text of the next turn ends. Before interleaving, the cipher only
// takes its lead.
INLINE size_t turn_end(const struct gcm *gcm, size_t stage) {
  size_t len = TERM(gcm, len);
  if (!INTERLEAVED)
    return MIN(len, gcm->absorbed + TURN_SIZE);
  return stage == PREFIX ? MIN(len, (size_t)BATCH_SIZE) : len;
}

// What the hash takes in its turn. Moves on to the next stage if that is all.
INLINE struct ghash_input next_input(struct gcm *gcm, size_t *stage,
                                     size_t end) {
  const struct aead_job *job = gcm->job;
  struct ghash_input input = {.lengths = {job->aad_total, job->text_total}};
  if (*stage == TEXT) {
    input.bytes = ciphertext(gcm) + gcm->absorbed;
    input.len = end - gcm->absorbed;
    gcm->absorbed = end;
    if (INTERLEAVED || end == TERM(gcm, len)) {
      input.ends = TERM(gcm, flags) & JOB_FINISH;
      *stage = DONE;
    }
  } else if (LIKELY((*stage)++ == PREFIX)) {
    input.bytes = job->prefix;
    input.len = job->prefix_len;
  } else {
    input = (struct ghash_input){
        job->nonce, TERM(gcm, nonce_len), true, {0, TERM(gcm, nonce_len)}};
  }
  return input;
}

// The pins keep the compiler from making a copy of the loops for each stage.
INLINE void take_turns(struct gcm *gcm) {
  size_t stage = TERM(gcm, nonce_len) == PLAIN_NONCE_SIZE ? PREFIX : NONCE;
  for (;;) {
    size_t end = turn_end(gcm, stage);
    // Decryption, perhaps in place, may not overtake the hash.
    size_t cipher_end = TERM(gcm, flags) & JOB_DECRYPT ? gcm->absorbed : end;
    if (xom_pin(stage) == PREFIX ||
        (stage != NONCE && cipher_end > gcm->ciphered))
      run_cipher(gcm, xom_pin(stage) == PREFIX, cipher_end);
    if (xom_pin(stage) == DONE)
      return;
    gcm->hash = ghash_absorb(INTERLEAVED ? &gcm->strides : NULL, gcm->hash,
                             next_input(gcm, &stage, end));
    if (INTERLEAVED && xom_pin(stage) == TEXT)
      run_interleaved(gcm);
  }
}

XOM_STUB(sizeof(struct gcm_secrets))
uint64_t aes_gcm(const struct aead_job *job) {
  struct gcm gcm = {job,
                    {job->len, job->position, job->nonce_len, job->flags},
                    .counters.carries = true};
  // With no nonce, J0 would be zero and E(J0) would be H.
  uint64_t limit =
      TEXT_LIMIT - (TERM(&gcm, flags) & JOB_AHEAD ? BLOCK_SIZE : 0);
  if (!TERM(&gcm, nonce_len) || TERM(&gcm, position) > limit ||
      TERM(&gcm, len) > limit - TERM(&gcm, position))
    return JOB_REJECTED;

  if (INTERLEAVED) {
    load_round_keys(&gcm);
    strides_load(&gcm.strides);
  }
  take_turns(&gcm);

  block64 hash = (block64)vec_first(ghash_order(gcm.hash));
  uint64_t masked[2] = {hash[0] ^ gcm.mask.halves[0],
                        hash[1] ^ gcm.mask.halves[1]};
  if (TERM(&gcm, flags) & JOB_SUSPEND)
    block_store(job->suspend->bytes, block_of(masked[0], masked[1]));
  else if (TERM(&gcm, flags) & JOB_FINISH)
    return finish_tag(TERM(&gcm, flags), &job->tag, masked, 2);
  return JOB_DONE;
}

// SPDX-License-Identifier: MIT
// ChaCha20-Poly1305 (RFC 8439). No register is free to hold a block for later,
// so a job is one sequence of blocks, each used as it comes:
//
//   key      block 0 of the nonce, which has Poly1305's r
//   unseal   with JOB_RESUME: the mask of the sealed sum
//   text     the key stream
//   ahead    with JOB_AHEAD: one more block of it
//   close    block 0 again for Poly1305's s, or the mask that seals the sum
//
// A mask is the second half of block 0 with the state's serial number as the
// nonce. RFC 8439 discards that half, so no encryption reveals it.

#include "poly1305.h"
#include "rows.h"

// Poly1305 blocks in each of the ten double rounds: enough to keep pace.
enum { STITCHED = BATCH > 1 ? (4 * BATCH + 9) / 10 : 0 };

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// Row D of block 0.
static inline quad nonce_row(const uint8_t *nonce) {
  uint64_t first = xom_pin(load64(nonce));
  uint32_t last;
  __builtin_memcpy(&last, nonce + 8, 4);
  return (quad){first << 32, PAIR(first >> 32, last)};
}

// Runs the rounds, and meanwhile absorbs whole blocks from *next up to `limit`.
static inline void rounds(row x[SETS][4], struct poly *poly,
                          const uint8_t **next, const uint8_t *limit) {
#pragma nounroll
  for (int i = 0; i < 10; i++) {
    EACH(half, 4) {
      if (half < STITCHED && *next < limit) {
        poly_block(poly, load64(*next), load64(*next + 8));
        *next += 16;
      }
      half_round(x, half % 2);
      if (half % 2)
        turn(x, half == 3);
    }
  }
}

static inline void crypt_batch(row x[SETS][4], const uint8_t *in,
                               uint8_t *out) {
#if !defined(QUAD_IN_WORDS)
  EACH(set, SETS) EACH(part, 4) {
    size_t offset = (4 * set + part) * sizeof(row);
    row text;
    __builtin_memcpy(&text, in + offset, sizeof text);
    text = xom_declassify_vector(text ^ key_stream(x[set], part));
    __builtin_memcpy(out + offset, &text, sizeof text);
  }
#endif
}

// Up to 64 of `len` bytes.
static inline void crypt_block(const quad block[4], const uint8_t *in,
                               uint8_t *out, size_t len) {
  quad last;
  EACH(i, 4) {
    last = block[i];
    if (len < 16)
      goto bytes;
    quad_store_declassified(out, last ^ quad_load(in));
    in += 16;
    out += 16;
    len -= 16;
  }
  return;
bytes:
  for (uint64_t low = last[0], high = last[1]; len; len--) {
    *out++ = xom_declassify((uint8_t)(*in++ ^ low));
    low = low >> 8 | high << 56;
    high >>= 8;
  }
}

static inline void unseal(struct poly *poly, const uint8_t *sealed,
                          const quad block[4]) {
  poly->h0 = load64(sealed) ^ block[2][0];
  poly->h1 = load64(sealed + 8) ^ block[2][1];
  poly->h2 = (load64(sealed + 16) ^ block[3][0]) & 7;
}

static inline uint64_t close(const struct aead_job *job, struct poly poly,
                             const quad block[4]) {
  if (job->flags & JOB_FINISH) {
    poly_block(&poly, job->aad_total, job->text_total);
    quad tag = poly_tag(poly, block[1]);
    return finish_tag(job->flags, &job->tag, (uint64_t[]){tag[0], tag[1]}, 2);
  }
  if (job->flags & JOB_SUSPEND) {
    uint8_t *sealed = job->suspend->bytes;
    store_declassified64(sealed, poly.h0 ^ block[2][0]);
    store_declassified64(sealed + 8, poly.h1 ^ block[2][1]);
    store_declassified64(sealed + 16, poly.h2 ^ block[3][0]);
  }
  return JOB_DONE;
}

// The rows D of a batch that starts at text block `first`, which is negative
// for those before the text. `closing` is the block after the text.
static inline void plan_batch(quad inputs[BATCH], const struct aead_job *job,
                              int64_t first, int64_t closing) {
  quad zeroth = nonce_row(job->nonce);
  uint32_t counter = job->position / 64 + 1 + first;
  quad_words input = (quad_words)zeroth + (quad_words){counter};
  EACH(slot, BATCH) {
    inputs[slot] = (quad)input;
    input += (quad_words){1};
  }
  if (first < 0) {
    int key_block = job->flags & JOB_RESUME ? -2 : -1;
    if (first == key_block)
      inputs[0] = zeroth;
    if (job->flags & JOB_RESUME && -1 - first < BATCH)
      inputs[BATCH > 1] = nonce_row(job->resume->serial);
  }
  if (closing - first < BATCH)
    inputs[BATCH > 1 ? closing - first : 0] =
        job->flags & JOB_SUSPEND ? nonce_row(job->suspend->serial) : zeroth;
}

static inline uint64_t text_blocks(const struct aead_job *job) {
  return (job->len + 63) / 64 + !!(job->flags & JOB_AHEAD);
}

static inline const uint8_t *ciphertext(const struct aead_job *job) {
  return job->flags & JOB_DECRYPT ? job->in : xom_written(job->out);
}

// Has the job's fields read again from here on, not kept in registers.
#define REREAD(job) ((job) = (const struct aead_job *)xom_pin((uintptr_t)(job)))

XOM_STUB(32) uint64_t xom_chacha(const struct aead_job *job) {
  // Counter 0 would make the text's key stream give Poly1305's key away.
  if (job->position / 64 + text_blocks(job) > UINT32_MAX)
    return JOB_REJECTED;
  struct poly poly = {0};
  const uint8_t *unabsorbed = ciphertext(job);
  int64_t number = job->flags & JOB_RESUME ? -2 : -1;
  for (;;) {
    REREAD(job);
    quad inputs[BATCH];
    plan_batch(inputs, job, number, text_blocks(job));
    // Ciphertext is absorbed after it is written, or before it is overwritten.
    size_t ready =
        number < 0 ? 0 : 64 * (number + (job->flags & JOB_DECRYPT) * BATCH);
    row x[SETS][4];
    begin_batch(x, inputs);
    rounds(x, &poly, &unabsorbed,
           ciphertext(job) + smaller(ready, job->len & -16));
    REREAD(job);
    end_batch(
        x, (const quad *)xom_written((const void *)xom_pin((uintptr_t)inputs)));

    if (BATCH > 1 && number >= 0 && 64 * (number + BATCH) <= job->len) {
      crypt_batch(x, job->in + 64 * number, job->out + 64 * number);
      number += BATCH;
      continue;
    }
#pragma nounroll
    for (int slot = 0; slot < BATCH; slot++, number++, shift_batch(x)) {
      REREAD(job);
      quad block[4];
      EACH(i, 4) block[i] = first_lane(x[0][i]);
      if (number < 0) {
        if (number == -1 && job->flags & JOB_RESUME)
          unseal(&poly, job->resume->bytes, block);
        else
          poly = poly_start(block[0]);
        if (number == -1)
          poly_absorb(&poly, job->prefix, job->prefix + job->prefix_len);
        continue;
      }
      size_t offset = 64 * number;
      if (job->flags & JOB_DECRYPT || BATCH == 1 || offset >= job->len) {
        size_t end = offset + (job->flags & JOB_DECRYPT) * 64;
        const uint8_t *limit = ciphertext(job) + smaller(end, job->len);
        unabsorbed = poly_absorb(&poly, unabsorbed, limit);
      }
      REREAD(job);
      if (offset < job->len)
        crypt_block(block, job->in + offset, job->out + offset,
                    job->len - offset);
      else if (offset == job->len && job->flags & JOB_AHEAD)
        EACH(i, 4) quad_store_declassified(job->ahead + 16 * i, block[i]);
      else
        return close(job, poly, block);
    }
  }
}

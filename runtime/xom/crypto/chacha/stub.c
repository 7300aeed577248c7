// SPDX-License-Identifier: MIT
// ChaCha20-Poly1305 (RFC 8439). A job's first batch begins with its own blocks:
//
//   key      block 0 of the nonce, which has Poly1305's r and s
//   unseal   with JOB_RESUME: the mask of the sealed sum
//   seal     with JOB_SUSPEND: the mask for the new one
//
// A mask is the second half of block 0 with the state's serial number as the
// nonce. RFC 8439 discards that half, so no encryption reveals it.

#include "poly1305.h"
#include "rows.h"

// Poly1305 blocks in each of the ten double rounds: enough to keep pace.
enum { STITCHED = (4 * BATCH + 9) / 10, MAX_OWN_BLOCKS = 3 };

// The sets that a batch always computes. Alone, one finishes sooner.
enum { FIRST_SETS = LANES > 1 ? 1 : SETS };

// s, or the mask that seals the sum.
typedef xom_u64x4 closing;

struct authenticator {
  struct poly poly;
  // The ciphertext that is yet to be absorbed.
  const uint8_t *next;
};

// Has the job's fields read again from here on, not kept in registers.
#define REREAD(job) ((job) = (const struct aead_job *)xom_pin((uintptr_t)(job)))

static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static inline int64_t own_blocks(const struct aead_job *job) {
  return 1 + !!(job->flags & JOB_RESUME) + !!(job->flags & JOB_SUSPEND);
}

// The bytes of key stream that the job needs.
static inline int64_t needed(const struct aead_job *job) {
  return job->len + (job->flags & JOB_AHEAD ? 64 : 0);
}

static inline const uint8_t *ciphertext(const struct aead_job *job) {
  return job->flags & JOB_DECRYPT ? job->in : xom_written(job->out);
}

// Row D of block 0. The loads are those that follow a copy's stores.
static inline quad nonce_row(const uint8_t *nonce) {
  uint64_t first = xom_pin(load64(nonce));
  uint32_t last;
  __builtin_memcpy(&last, nonce + 8, 4);
  return quad_pin((quad){first << 32, PAIR(first >> 32, last)});
}

static inline void set_input(row inputs[SETS], int slot, quad input) {
  inputs[slot / LANES] = with_lane(inputs[slot / LANES], slot % LANES, input);
}

// `offset` is the place of the batch in the text, and is negative for the
// first.
static inline void plan_batch(row inputs[SETS], const struct aead_job *job,
                              int64_t offset) {
  quad zeroth = nonce_row(job->nonce);
  uint32_t counter = (job->position + offset + 64) / 64;
  inputs[0] = repeat(zeroth | (quad){counter}) + (row){EACH_LANE(COUNTER, 1)};
  row step = repeat((quad){xom_const64_here(LANES)});
  EACH(set, SETS - 1) inputs[set + 1] = inputs[set] + step;
  if (offset >= 0)
    return;
  set_input(inputs, 0, zeroth);
  if (job->flags & (JOB_RESUME | JOB_SUSPEND))
    set_input(
        inputs, 1,
        nonce_row(
            (job->flags & JOB_RESUME ? job->resume : job->suspend)->serial));
  if (offset == -64 * MAX_OWN_BLOCKS)
    set_input(inputs, 2, nonce_row(job->suspend->serial));
}

// Runs the rounds for `len` bytes of the batch or more, and meanwhile absorbs
// whole blocks up to `limit`.
static inline void rounds(row x[SETS][4], int64_t len,
                          struct authenticator *mac, const uint8_t *limit) {
#pragma nounroll
  for (int i = 0; i < 10; i++)
    EACH(part, 4) {
      EACH(turn, (STITCHED + 3 - part) / 4) {
        if (mac->next >= limit)
          break;
        poly_block(&mac->poly, load64(mac->next), load64(mac->next + 8));
        mac->next += 16;
      }
      half_round(x, FIRST_SETS, part);
      if (FIRST_SETS < SETS &&
          __builtin_expect(xom_pin(len) > 64 * LANES * FIRST_SETS, 1))
        half_round(x + FIRST_SETS, SETS - FIRST_SETS, part);
    }
}

// Ciphertext is absorbed after it is written, or before it is overwritten, and
// not before the first batch has given r.
static inline const uint8_t *absorbable(const struct aead_job *job,
                                        int64_t offset) {
  int64_t whole = job->len & -16;
  if (offset < 0)
    return NULL;
  return ciphertext(job) +
         (job->flags & JOB_DECRYPT ? whole : smaller(whole, offset));
}

static inline closing mask_from(row x[SETS][4], int slot) {
  return __builtin_shufflevector(block_row(x, slot, C), block_row(x, slot, D),
                                 0, 1, 2, 3);
}

static inline closing use_own_blocks(struct authenticator *mac,
                                     const struct aead_job *job,
                                     row x[SETS][4]) {
  struct poly *poly = &mac->poly;
  *poly = poly_start(block_row(x, 0, A));
  closing kept = mask_from(x, 1);
  if (job->flags & JOB_RESUME) {
    const uint8_t *sealed = job->resume->bytes;
    poly->h0 = load64(sealed) ^ kept[0];
    poly->h1 = load64(sealed + 8) ^ kept[1];
    poly->h2 = (load64(sealed + 16) ^ kept[2]) & 7;
    kept = mask_from(x, 2);
  }
  if (job->flags & JOB_FINISH) {
    quad s = block_row(x, 0, B);
#ifdef __riscv
    // The flags may change before `close`, which would then store the third
    // word. Left undefined, it could be what a register held of the key.
    kept = __builtin_shufflevector(s, (quad){0}, 0, 1, 2, 3);
#else
    kept = __builtin_shufflevector(s, s, 0, 1, -1, -1);
#endif
  }
  poly_absorb(poly, job->prefix, job->prefix + job->prefix_len);
#if LANES > 1
  // In one register, not two.
  kept = xom_pin_vector(kept);
#endif
  return kept;
}

static inline void store_row(uint8_t *to, row x) {
  x = xom_declassify_vector(x);
  __builtin_memcpy(to, &x, sizeof x);
}

// Fewer than 64 bytes.
static inline void crypt_ragged(const row block[ROWS_IN_BLOCK],
                                const uint8_t *in, uint8_t *out, size_t len) {
#if LANES == 4
  __mmask64 mask = _bzhi_u64(UINT64_MAX, len);
  row text = (row)_mm512_maskz_loadu_epi8(mask, in) ^ block[0];
  _mm512_mask_storeu_epi8(out, mask, (__m512i)xom_declassify_vector(text));
#else
  quad last;
  EACH(i, 4) {
    last = get_lane(block[i / LANES], i % LANES);
    if (i == 3 || len < 16)
      break;
    quad_store_declassified(out, last ^ quad_load(in));
    in += 16;
    out += 16;
    len -= 16;
  }
  uint64_t word = last[0];
  if (len >= 8) {
    store_declassified64(out, word ^ load64(in));
    in += 8;
    out += 8;
    len -= 8;
    word = last[1];
  }
#pragma nounroll
  for (; len; len--, word >>= 8)
    *out++ = xom_declassify((uint8_t)(*in++ ^ word));
#endif
}

static inline void crypt_batch(row x[SETS][4], const struct aead_job *job,
                               int64_t offset) {
  const uint8_t *in = job->in;
  uint8_t *out = job->out;
  int64_t last = job->len - 64;
  row block[ROWS_IN_BLOCK];
#pragma nounroll
  for (int set = 0; set < SETS; set++) {
    transpose(x[0]);
    EACH(lane, LANES) {
      EACH(i, ROWS_IN_BLOCK) block[i] = x[0][lane * ROWS_IN_BLOCK + i];
      if (offset >= 0) {
        if (offset > last)
          goto past_whole_blocks;
        EACH(i, ROWS_IN_BLOCK) {
          row text;
          __builtin_memcpy(&text, in + offset + i * sizeof text, sizeof text);
          store_row(out + offset + i * sizeof text, text ^ block[i]);
        }
      }
      offset = xom_pin(offset + 64);
    }
    EACH(later, SETS - 1) EACH(i, 4) x[later][i] = x[later + 1][i];
  }
  return;
past_whole_blocks:
  REREAD(job);
  size_t whole = job->len & -64;
  if (job->flags & JOB_AHEAD)
    EACH(i, ROWS_IN_BLOCK) store_row(job->ahead + i * sizeof(row), block[i]);
  else if (job->len != whole)
    crypt_ragged(block, job->in + whole, job->out + whole, job->len - whole);
}

static inline uint64_t close(const struct aead_job *job, struct poly poly,
                             closing kept) {
  if (job->flags & JOB_FINISH) {
    poly_block(&poly, job->aad_total, job->text_total);
    quad tag = poly_tag(poly, (quad){kept[0], kept[1]});
    return finish_tag(job->flags, &job->tag, (uint64_t[]){tag[0], tag[1]}, 2);
  }
  if (job->flags & JOB_SUSPEND) {
    uint8_t *sealed = job->suspend->bytes;
    store_declassified64(sealed, poly.h0 ^ kept[0]);
    store_declassified64(sealed + 8, poly.h1 ^ kept[1]);
    store_declassified64(sealed + 16, poly.h2 ^ kept[2]);
  }
  return JOB_DONE;
}

XOM_STUB(32) uint64_t xom_chacha(const struct aead_job *job) {
  // Counter 0 would make the text's key stream give Poly1305's key away.
  if ((job->position | job->len) >> 38 ||
      job->position + needed(job) > 64ull * UINT32_MAX)
    return JOB_REJECTED;
  struct authenticator mac = {.next = ciphertext(job)};
  closing kept = {0};
  for (int64_t offset = -64 * own_blocks(job);; offset += 64 * BATCH) {
    REREAD(job);
    row x[SETS][4], inputs[SETS];
    plan_batch(inputs, job, offset);
    begin_batch(x, inputs);
    rounds(x, needed(job) - offset, &mac, absorbable(job, offset));
    REREAD(job);
    end_batch(x, inputs);
    if (offset < 0)
      kept = use_own_blocks(&mac, job, x);
    REREAD(job);
    if (job->flags & JOB_DECRYPT)
      mac.next = poly_absorb(&mac.poly, mac.next,
                             job->in + smaller(offset + 64 * BATCH, job->len));
    REREAD(job);
    crypt_batch(x, job, offset);
    REREAD(job);
    if (offset + 64 * BATCH >= needed(job))
      break;
  }
  poly_absorb(&mac.poly, mac.next, ciphertext(job) + job->len);
  return close(job, mac.poly, kept);
}

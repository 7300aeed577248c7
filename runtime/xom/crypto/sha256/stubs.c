// SPDX-License-Identifier: MIT
// HMAC-SHA256, and the plain SHA-256 that prepares its key.
//
// A checkpoint is sealed in the manner of SIV, with the compression function
// under the sealing key as the pseudorandom function F:
//
//   iv    = F(state, serial, position, USE_INNER_STATE), cut to 16 bytes
//   bytes = state xor F(iv, USE_MASK)

#include "../tag.h"
#include "rounds.h"
#include "secrets.h"

// The last word of F's input. Only the inner hash has checkpoints; another
// phase would have its own number.
enum { USE_MASK = 1, USE_INNER_STATE = 2 };

// There is room for one copy of the rounds, so each use of them is a step.
enum step { HASH_INNER, HASH_OUTER, UNMASK, CHECK_IV, MAKE_IV, MASK };

#define secret_state(offset)                                                   \
  ((struct state){{quad_secret(offset), quad_secret((offset) + 16)}})

static inline void mask_input(quad block[4], quad iv) {
  block[0] = iv;
  block[1] = block[2] = (quad){0};
  block[3] = quad_constant(0, USE_MASK);
}

static inline void iv_input(quad block[4], struct state state,
                            const uint8_t *serial, uint64_t position) {
  block[0] = state.half[0];
  block[1] = state.half[1];
  block[2] = quad_load(serial);
  block[3] = (quad){position, xom_const64_here(USE_INNER_STATE)};
}

// The inner digest, padded as the end of a 96-byte message.
static inline void outer_input(quad block[4], struct state inner) {
  block[0] = state_to_words(inner, 0);
  block[1] = state_to_words(inner, 1);
  block[2] = quad_constant(0x80000000, 0);
  block[3] = quad_constant(0, PAIR(0, 96 * 8));
}

static inline uint64_t finish(const struct hmac_job *job, struct state outer) {
  quad first = swap_bytes(state_to_words(outer, 0));
  quad second = swap_bytes(state_to_words(outer, 1));
  if (job->flags & JOB_WRITE_TAG) {
    uint8_t *out = job->tag.out;
    quad_store_declassified(out, first);
    quad_store_declassified(out + 16, second);
    return JOB_DONE;
  }
  return finish_tag(job->flags, &job->tag,
                    (uint64_t[]){first[0], first[1], second[0], second[1]}, 4);
}

// The 16 bytes of the padded message that start `left` before its end.
static inline quad padded_quad(const uint8_t *end, int64_t left) {
  if (left >= 16)
    return quad_load(end - left);
  if (left < 0)
    return (quad){0};
  struct halves rest = load_ragged(end - left, xom_pin(left));
  uint64_t mark = (uint64_t)0x80 << left % 8 * 8;
  return left < 8 ? (quad){rest.low | mark, 0}
                  : (quad){rest.low, rest.high | mark};
}

// The mark and the message's length.
enum { LEAST_PADDING = 9 };

static inline void inner_input(quad block[4], const struct hmac_job *job,
                               const uint8_t *end, int64_t left) {
  if (UNROLL_ROUNDS && __builtin_expect(left >= 64, 1)) {
    EACH(i, 4) block[i] = swap_bytes(quad_load(end - left + 16 * i));
    return;
  }
  EACH(i, 4) block[i] = (quad){0};
#pragma nounroll
  for (int i = 0; i < 4; i++)
    shift_in(block, swap_bytes(padded_quad(end, left - 16 * i)));
  if (left + LEAST_PADDING <= 64) {
    uint64_t bits = 8 * (64 + job->position + job->len);
    block[3][1] = PAIR(bits >> 32, (uint32_t)bits);
  }
}

XOM_STUB(HMAC_SECRETS_LEN) uint64_t xom_hmac(const struct hmac_job *job) {
  const uint8_t *end = job->in + job->len;
  int64_t left = job->len,
          last = job->flags & JOB_FINISH ? 1 - LEAST_PADDING : 64;
  enum step step = HASH_INNER;
  struct state hash = secret_state(INNER);
  quad block[4] = {0};
  if (__builtin_expect(job->flags & JOB_RESUME, 0)) {
    mask_input(block, quad_load(job->resume->iv));
    step = UNMASK;
  }
  for (;;) {
    step = xom_pin(step);
    if (step == HASH_INNER) {
      if (left >= last) {
        inner_input(block, job, end, left);
        left -= 64;
      } else if (job->flags & JOB_FINISH) {
        outer_input(block, hash);
        hash = secret_state(OUTER);
        step = HASH_OUTER;
      } else {
        iv_input(block, hash, job->suspend->serial, job->position + job->len);
        step = MAKE_IV;
      }
    }

    struct state result =
        rounds(step <= HASH_OUTER ? hash : secret_state(SEALING), block);
    step = xom_pin(step);
    if (step <= HASH_OUTER) {
      hash = add_states(hash, result);
      if (step == HASH_OUTER)
        return finish(job, hash);
      continue;
    }

    result = add_states(result, secret_state(SEALING));
    if (step == UNMASK) {
      hash.half[0] = result.half[0] ^ quad_load(job->resume->state);
      hash.half[1] = result.half[1] ^ quad_load(job->resume->state + 16);
      iv_input(block, hash, job->resume->serial, job->position);
      step = CHECK_IV;
    } else if (step == CHECK_IV) {
      quad difference = result.half[0] ^ quad_load(job->resume->iv);
      if (done_unless(difference[0] | difference[1]) != JOB_DONE)
        return JOB_BAD_CHECKPOINT;
      step = HASH_INNER;
    } else if (step == MAKE_IV) {
      quad_store_declassified(job->suspend->iv, result.half[0]);
      mask_input(block, result.half[0]);
      step = MASK;
    } else {
      uint8_t *sealed = job->suspend->state;
      quad_store_declassified(sealed, hash.half[0] ^ result.half[0]);
      quad_store_declassified(sealed + 16, hash.half[1] ^ result.half[1]);
      return JOB_DONE;
    }
  }
}

// Hashes `len` secret bytes, a multiple of 64, from the state at `from`, or
// from the beginning if that is null. Writes the state, and then the same as a
// digest, to the 64 bytes at `to`.
XOM_STUB(0)
void xom_sha256(const uint8_t *from, const uint8_t *in, size_t len,
                uint8_t *to) {
  struct state hash;
  if (from)
    hash = (struct state){
        {quad_classify(quad_load(from)), quad_classify(quad_load(from + 16))}};
  else
    hash = state_from_words(initial_value(0), initial_value(1));
  for (const uint8_t *end = in + len; in != end; in += 64) {
    quad block[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
      block[i] = swap_bytes(quad_classify(quad_load(in + 16 * i)));
    hash = add_states(hash, rounds(hash, block));
  }
#pragma unroll
  for (int i = 0; i < 2; i++) {
    quad_store_declassified(to + 16 * i, hash.half[i]);
    quad_store_declassified(to + 32 + 16 * i,
                            swap_bytes(state_to_words(hash, i)));
  }
}

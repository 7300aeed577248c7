// SPDX-License-Identifier: MIT
// HMAC-SHA256: pads messages, and carries checkpoints from job to job.

#include "serial.h"
#include "sha256/padding.h"
#include "stream.h"

enum { TAG_LEN = 32 };

// Hashes whole blocks from job->position on, and replaces `state`.
static enum xom_status advance(const struct xom_key *key, uint64_t *flags,
                               uint64_t *position, struct hmac_state *state,
                               const uint8_t *in, size_t len) {
  while (len) {
    struct hmac_state next;
    TRY(new_serial(next.serial));
    struct hmac_job job = {.in = in,
                           .len = min_size(len, XOM_PIECE_SIZE),
                           .position = *position,
                           .flags = *flags | JOB_SUSPEND,
                           .resume = &state->checkpoint,
                           .suspend = &next.checkpoint,
                           .resume_serial = state->serial,
                           .suspend_serial = next.serial};
    TRY(job_status(run_job(key, 0, &job)));
    *state = next;
    *flags |= JOB_RESUME;
    *position += job.len;
    in += job.len;
    len -= job.len;
  }
  return XOM_OK;
}

static inline __attribute__((always_inline)) enum xom_status
run_to_tag(const struct xom_key *key, struct hmac_job *job,
           struct hmac_state *state, struct user_tag tag) {
  uint8_t spare[MAX_TAG_LEN];
  job->flags |= tag.flags;
  job->resume = &state->checkpoint;
  job->resume_serial = state->serial;
  job->tag = begin_tag(tag, TAG_LEN, spare);
  return end_tag(job_status(run_job(key, 0, job)), tag, job->tag, spare);
}

static inline __attribute__((always_inline)) enum xom_status
whole_message(const struct xom_key *key, const uint8_t *in, size_t len,
              struct user_tag tag, const char *call) {
  TRY(check_kind(key, KIND_HMAC, call));
  TRY(check_length(key->algorithm, 0, len));
  TRY(check_pointer(in, len));
  TRY(check_tag(key->algorithm, tag));

  size_t rest = len % SHA256_BLOCK_LEN;
  struct hmac_job job = {.in = in, .len = len - rest};
  struct hmac_state state;
  if (XOM_RESTARTS && job.len > XOM_PIECE_SIZE) {
    size_t ahead = (job.len - 1) / XOM_PIECE_SIZE * XOM_PIECE_SIZE;
    TRY(advance(key, &job.flags, &job.position, &state, in, ahead));
    job.in += ahead;
    job.len -= ahead;
  }
  uint8_t tail[2 * SHA256_BLOCK_LEN];
  job.tail = tail;
  job.tail_len = sha256_pad(tail, rest, SHA256_BLOCK_LEN + len);
  if (rest)
    memcpy(tail, in + len - rest, rest);
  enum xom_status status = run_to_tag(key, &job, &state, tag);
  // A key derivation's message is itself a secret.
  wipe(tail, SHA256_BLOCK_LEN);
  return status;
}

enum xom_status xom_mac(const struct xom_key *key, const void *in, size_t len,
                        void *tag, size_t tag_len) {
  return whole_message(key, in, len,
                       (struct user_tag){JOB_WRITE_TAG, tag, NULL, tag_len},
                       __func__);
}

enum xom_status xom_mac_verify(const struct xom_key *key, const void *in,
                               size_t len, const void *tag, size_t tag_len) {
  return whole_message(key, in, len,
                       (struct user_tag){JOB_CHECK_TAG, NULL, tag, tag_len},
                       __func__);
}

enum xom_status xom_hmac_absorb(struct xom_stream *stream, const uint8_t *in,
                                size_t len) {
  return advance(stream->key, &stream->flags, &stream->hashed,
                 &stream->state.hmac, in, len);
}

enum xom_status xom_hmac_finish(struct xom_stream *stream,
                                struct user_tag tag) {
  struct hmac_job job = {
      .tail = stream->pending,
      .tail_len = sha256_pad(stream->pending, stream->pending_len,
                             SHA256_BLOCK_LEN + stream->absorb_total),
      .position = stream->hashed,
      .flags = stream->flags};
  return run_to_tag(stream->key, &job, &stream->state.hmac, tag);
}

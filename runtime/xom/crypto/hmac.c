// SPDX-License-Identifier: MIT
// HMAC-SHA256: carries checkpoints from job to job.

#include "serial.h"
#include "stream.h"

enum { TAG_LEN = 32 };

// Hashes whole blocks from *position on, and replaces `state`.
static enum xom_status advance(const struct xom_key *key, uint8_t *flags,
                               uint64_t *position, struct checkpoint *state,
                               const uint8_t *in, size_t len) {
  while (len) {
    struct checkpoint next;
    TRY(new_serial(next.serial));
    struct hmac_job job = {.in = in,
                           .len = min_size(len, XOM_PIECE_SIZE),
                           .position = *position,
                           .flags = *flags | JOB_SUSPEND,
                           .resume = state,
                           .suspend = &next};
    TRY(job_status(run_job(key, 0, &job)));
    *state = next;
    *flags |= JOB_RESUME;
    *position += job.len;
    in += job.len;
    len -= job.len;
  }
  return XOM_OK;
}

INLINE enum xom_status run_to_tag(const struct xom_key *key,
                                  struct hmac_job *job, struct user_tag tag) {
  uint8_t spare[MAX_TAG_LEN];
  job->flags |= tag.flags;
  job->tag = begin_tag(tag, TAG_LEN, spare);
  return end_tag(job_status(run_job(key, 0, job)), tag, job->tag, spare);
}

INLINE enum xom_status whole_message(const struct xom_key *key,
                                     const uint8_t *in, size_t len,
                                     struct user_tag tag, const char *call) {
  TRY(check_kind(key, KIND_HMAC, call));
  TRY(check_input(key->algorithm, 0, in, len));
  TRY(check_tag(key->algorithm, tag));
  struct hmac_job job = {.in = in, .len = len};
  struct checkpoint state;
  if (XOM_RESTARTS && len > XOM_PIECE_SIZE) {
    size_t ahead = (len - 1) / XOM_PIECE_SIZE * XOM_PIECE_SIZE;
    uint8_t flags = 0;
    TRY(advance(key, &flags, &job.position, &state, in, ahead));
    job.flags = flags;
    job.resume = &state;
    job.in += ahead;
    job.len -= ahead;
  }
  return run_to_tag(key, &job, tag);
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
                                const struct user_tag *tag) {
  struct hmac_job job = {.in = stream->pending,
                         .len = stream->pending_len,
                         .position = stream->hashed,
                         .flags = stream->flags,
                         .resume = &stream->state.hmac};
  return run_to_tag(stream->key, &job, *tag);
}

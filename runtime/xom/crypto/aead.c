// SPDX-License-Identifier: MIT
// GCM and ChaCha20-Poly1305, which differ only in their stubs.

#include "serial.h"
#include "stream.h"

enum { TAG_LEN = 16 };

// Runs `whole` as jobs that a stub can restart, handing a sealed state on.
static enum xom_status run_in_pieces(const struct xom_key *key,
                                     const struct aead_job *whole) {
  uint8_t copy[XOM_COPY_SIZE];
  struct sealed_state states[2];
  struct aead_job left = *whole;
  enum xom_status status = XOM_OK;
  for (int turn = 0; status == XOM_OK; turn ^= 1) {
    struct aead_job job = left;
    job.prefix_len = min_size(left.prefix_len, XOM_PIECE_SIZE);
    job.len = job.prefix_len < left.prefix_len
                  ? 0
                  : min_size(left.len, XOM_PIECE_SIZE);
    job.in = xom_stable_input(left.in, left.out, job.len, copy);
    if (job.prefix_len == left.prefix_len && job.len == left.len) {
      status = job_status(run_job(key, job.flags, &job));
      break;
    }
    job.flags = (left.flags & ~(JOB_FINISH | JOB_AHEAD)) | JOB_SUSPEND;
    job.suspend = &states[turn];
    status = new_serial(job.suspend->serial);
    if (status == XOM_OK)
      status = job_status(run_job(key, job.flags, &job));
    left.flags |= JOB_RESUME;
    left.resume = job.suspend;
    left.prefix += job.prefix_len;
    left.prefix_len -= job.prefix_len;
    left.in += job.len;
    left.out += job.len;
    left.len -= job.len;
    left.position += job.len;
  }
  if (whole->in == whole->out)
    xom_wipe(copy, min_size(whole->len, sizeof copy));
  return status;
}

INLINE enum xom_status run(const struct xom_key *key, struct aead_job *job) {
  return XOM_RESTARTS ? run_in_pieces(key, job)
                      : job_status(run_job(key, job->flags, job));
}

INLINE enum xom_status run_to_tag(const struct xom_key *key,
                                  struct aead_job *job, struct user_tag tag) {
  uint8_t spare[MAX_TAG_LEN];
  job->flags |= tag.flags;
  job->tag = begin_tag(tag, TAG_LEN, spare);
  return end_tag(run(key, job), tag, job->tag, spare);
}

INLINE enum xom_status whole_message(const struct xom_key *key,
                                     const void *nonce, size_t nonce_len,
                                     const void *aad, size_t aad_len,
                                     const void *in, void *out, size_t len,
                                     struct user_tag tag, const char *call) {
  TRY(check_kind(key, KIND_AEAD, call));
  const struct algorithm *algorithm = key->algorithm;
  TRY(check_iv(algorithm, nonce, nonce_len));
  TRY(check_input(algorithm, 0, aad, aad_len));
  TRY(check_text(algorithm, 0, in, out, len));
  TRY(check_tag(algorithm, tag));
  struct aead_job job = {.in = in,
                         .out = out,
                         .len = len,
                         .nonce = nonce,
                         .nonce_len = nonce_len,
                         .prefix = aad,
                         .prefix_len = aad_len,
                         .flags = tag.flags & JOB_CHECK_TAG ? JOB_DECRYPT : 0,
                         .aad_total = aad_len,
                         .text_total = len};
  enum xom_status status = run_to_tag(key, &job, tag);
  if (__builtin_expect(status != XOM_OK, 0) && len)
    xom_wipe(out, len);
  return status;
}

enum xom_status xom_seal(const struct xom_key *key, const void *nonce,
                         size_t nonce_len, const void *aad, size_t aad_len,
                         const void *in, void *out, size_t len, void *tag,
                         size_t tag_len) {
  return whole_message(key, nonce, nonce_len, aad, aad_len, in, out, len,
                       (struct user_tag){JOB_WRITE_TAG, tag, NULL, tag_len},
                       __func__);
}

enum xom_status xom_open(const struct xom_key *key, const void *nonce,
                         size_t nonce_len, const void *aad, size_t aad_len,
                         const void *in, void *out, size_t len, const void *tag,
                         size_t tag_len) {
  return whole_message(key, nonce, nonce_len, aad, aad_len, in, out, len,
                       (struct user_tag){JOB_CHECK_TAG, NULL, tag, tag_len},
                       __func__);
}

// A job that goes on from where the stream stands, with what is pending.
INLINE struct aead_job next_job(const struct xom_stream *stream) {
  return (struct aead_job){.nonce = stream->iv,
                           .nonce_len = stream->iv_len,
                           .prefix = stream->pending,
                           .prefix_len = stream->pending_len,
                           .flags = stream->flags,
                           .resume = &stream->state.aead[stream->turn],
                           .aad_total = stream->absorb_total,
                           .text_total = stream->crypt_total};
}

INLINE enum xom_status run_and_suspend(struct xom_stream *stream,
                                       struct aead_job *job) {
  job->flags |= JOB_SUSPEND;
  job->suspend = &stream->state.aead[stream->turn ^= 1];
  TRY(new_serial(job->suspend->serial));
  stream->flags |= JOB_RESUME;
  return run(stream->key, job);
}

enum xom_status xom_aead_absorb(struct xom_stream *stream, const uint8_t *in,
                                size_t len) {
  struct aead_job job = next_job(stream);
  job.prefix = in;
  job.prefix_len = len;
  return run_and_suspend(stream, &job);
}

enum xom_status xom_aead_crypt(struct xom_stream *stream, const uint8_t *in,
                               uint8_t *out, size_t len, bool ahead) {
  struct aead_job job = next_job(stream);
  job.in = in;
  job.out = out;
  job.len = len;
  job.position = stream->crypt_total;
  job.ahead = stream->key_stream;
  if (!len) {
    job.flags = JOB_AHEAD;
    job.prefix_len = 0;
    return run(stream->key, &job);
  }
  job.flags |= ahead * JOB_AHEAD;
  stream->pending_len = 0;
  return run_and_suspend(stream, &job);
}

enum xom_status xom_aead_finish(struct xom_stream *stream,
                                const struct user_tag *tag) {
  struct aead_job job = next_job(stream);
  return run_to_tag(stream->key, &job, *tag);
}

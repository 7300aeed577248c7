// SPDX-License-Identifier: MIT
// Ciphers that do not authenticate: CTR and XTS.

#include "stream.h"

static void run_in_pieces(const struct xom_key *key, struct cipher_job job) {
  uint8_t copy[XOM_COPY_SIZE];
  const uint8_t *in = job.in;
  size_t left = job.len,
         copied = in == job.out ? min_size(left, sizeof copy) : 0;
  while (left) {
    // XTS steals from the last whole block, so that stays with a ragged end.
    job.len = left <= XOM_PIECE_SIZE
                  ? left
                  : min_size(XOM_PIECE_SIZE, (left - 16) & -(size_t)16);
    job.in = xom_stable_input(in, job.out, job.len, copy);
    run_job(key, job.flags, &job);
    in += job.len;
    job.out += job.len;
    job.position += job.len;
    left -= job.len;
  }
  xom_wipe(copy, copied);
}

INLINE void run(const struct xom_key *key, struct cipher_job job) {
  if (XOM_RESTARTS)
    run_in_pieces(key, job);
  else
    run_job(key, job.flags, &job);
}

enum xom_status xom_crypt(const struct xom_key *key,
                          enum xom_direction direction, const uint8_t iv[16],
                          const void *in, void *out, size_t len) {
  TRY(check_kind(key, KIND_CTR | KIND_XTS, __func__));
  TRY(check_direction(direction));
  TRY(check_pointer(iv, 16));
  TRY(check_text(key->algorithm, 0, in, out, len));
  if (len)
    run(key, (struct cipher_job){in, out, len, 0, iv,
                                 direction == XOM_DECRYPT ? JOB_DECRYPT : 0});
  return XOM_OK;
}

void xom_cipher_crypt(struct xom_stream *stream, const uint8_t *in,
                      uint8_t *out, size_t len, bool ahead) {
  static const uint8_t zeros[16];
  uint64_t position = stream->crypt_total;
  if (len)
    run(stream->key,
        (struct cipher_job){in, out, len, position, stream->iv, stream->flags});
  if (ahead)
    run(stream->key,
        (struct cipher_job){zeros, stream->key_stream, sizeof zeros,
                            position + len, stream->iv, stream->flags});
}

// SPDX-License-Identifier: MIT
// What a variant is asked to do in one call. Shared by the stubs and by the
// code that calls them.
//
// Where XOM_RESTARTS is 1, a job is a pure function: it covers at most
// XOM_PIECE_SIZE bytes, and nothing that it writes overlaps anything that it
// reads. A stub therefore recovers from a clear by starting again. Elsewhere a
// job has any length and `out` may equal `in`.

#ifndef XOM_CRYPTO_JOB_H
#define XOM_CRYPTO_JOB_H

#include <stddef.h>
#include <stdint.h>

enum {
  JOB_DECRYPT = 1,
  // Start from the state in `resume`, not from the beginning of a message.
  JOB_RESUME = 2,
  // How the job ends. With none of these, the running state is dropped.
  JOB_SUSPEND = 4,
  JOB_WRITE_TAG = 8,
  JOB_CHECK_TAG = 16,
  JOB_FINISH = JOB_WRITE_TAG | JOB_CHECK_TAG,
  // Also write the key stream of the block that follows the text.
  JOB_AHEAD = 32,
};

// CTR and XTS.
struct cipher_job {
  const uint8_t *in;
  uint8_t *out;
  // Not zero. For XTS, at least 16.
  size_t len;
  // Offset of in[0] in the message: a multiple of 16.
  uint64_t position;
  // The 16 bytes that the message began with.
  const uint8_t *iv;
  uint64_t flags;
};

// A running authenticator, encrypted so that it says nothing about the hash
// key.
struct sealed_state {
  uint8_t bytes[32];
  // Never the same for two states, even across fork. The caller sets it.
  uint8_t serial[16];
};

// A tag is checked inside the stub: the right tag for a forged message would
// give the hash key away. Each points to as many bytes as a whole tag has.
struct job_tag {
  // For JOB_WRITE_TAG.
  uint8_t *out;
  // For JOB_CHECK_TAG. The mask is 0xff at the bytes to compare.
  const uint8_t *expected, *mask;
};

// GCM and ChaCha20-Poly1305. In order, the stub
//  1. absorbs `prefix`, padded with zeros to a multiple of 16 bytes;
//  2. turns `in` into `out`, and absorbs the ciphertext, padded likewise;
//  3. seals its state, or absorbs the two totals and makes the tag.
struct aead_job {
  const uint8_t *in;
  uint8_t *out;
  // Whole blocks, except with JOB_FINISH.
  size_t len;
  // Offset of in[0] in the message: a multiple of the cipher's block size.
  uint64_t position;
  const uint8_t *nonce;
  size_t nonce_len;
  // Associated data, or ciphertext that an earlier call left over.
  const uint8_t *prefix;
  size_t prefix_len;
  uint64_t flags;
  const struct sealed_state *resume;
  struct sealed_state *suspend;
  // Bytes in the whole message. Read only with JOB_FINISH.
  uint64_t aad_total, text_total;
  struct job_tag tag;
  // For JOB_AHEAD: one block of the cipher.
  uint8_t *ahead;
};

// SHA-256's inner state, encrypted under a synthetic IV that authenticates it
// together with its position and serial number.
struct checkpoint {
  uint8_t state[32];
  uint8_t iv[16];
  // As in a sealed_state.
  uint8_t serial[16];
};

// HMAC. The stub hashes `in`, and seals its state or makes the tag.
struct hmac_job {
  const uint8_t *in;
  // Whole blocks, except with JOB_FINISH.
  size_t len;
  // Offset of in[0] in the message.
  uint64_t position;
  uint64_t flags;
  const struct checkpoint *resume;
  struct checkpoint *suspend;
  struct job_tag tag;
};

// What an AEAD or MAC stub returns. Zero, the value of a cleared register, is
// never success.
enum { JOB_REJECTED = 0, JOB_DONE = 1, JOB_BAD_CHECKPOINT = 2 };

#endif

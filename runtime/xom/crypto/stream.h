// SPDX-License-Identifier: MIT
// A message in progress. Nothing here gives a key or a hash key away.

#ifndef XOM_CRYPTO_STREAM_H
#define XOM_CRYPTO_STREAM_H

#include "algorithm.h"

#pragma GCC visibility push(hidden)

enum phase { PHASE_IDLE, PHASE_ABSORB, PHASE_CRYPT };

// A multiple of every block length. Short inputs wait here for the next job,
// which is cheaper than sealing the state once more.
enum { PENDING_CAPACITY = 4096 };

struct xom_stream {
  struct xom_key *key;
  enum phase phase;
  // JOB_DECRYPT, and JOB_RESUME once `state` is set.
  uint8_t flags;
  // What xom_stream_absorb and xom_stream_crypt have been given.
  uint64_t absorb_total, crypt_total;
  // What HMAC's jobs have been given.
  uint64_t hashed;
  union {
    // A job resumes from aead[turn], and suspends to the other.
    struct sealed_state aead[2];
    struct checkpoint hmac;
  } state;
  unsigned turn;
  size_t iv_len, pending_len;
  // How far `pending` has been filled since it was last wiped.
  size_t pending_used;
  // The bytes at the end of the block in `key_stream` that await their text.
  size_t key_stream_len;
  uint8_t key_stream[MAX_BLOCK_LEN];
  uint8_t iv[MAX_IV_LEN];
  // Not yet authenticated. Padding may follow it.
  uint8_t pending[PENDING_CAPACITY + 16];
};

// What each kind of algorithm does for a stream:
//  - absorb authenticates whole blocks, when nothing is pending before them;
//  - crypt turns whole blocks at crypt_total, and with `ahead` then fills
//    key_stream;
//  - finish authenticates what is pending and handles the tag.
void xom_cipher_crypt(struct xom_stream *stream, const uint8_t *in,
                      uint8_t *out, size_t len, bool ahead);
enum xom_status xom_aead_absorb(struct xom_stream *stream, const uint8_t *in,
                                size_t len);
enum xom_status xom_aead_crypt(struct xom_stream *stream, const uint8_t *in,
                               uint8_t *out, size_t len, bool ahead);
enum xom_status xom_aead_finish(struct xom_stream *stream,
                                const struct user_tag *tag);
enum xom_status xom_hmac_absorb(struct xom_stream *stream, const uint8_t *in,
                                size_t len);
enum xom_status xom_hmac_finish(struct xom_stream *stream,
                                const struct user_tag *tag);

#pragma GCC visibility pop

#endif

// SPDX-License-Identifier: MIT
// Ciphers and MACs whose keys exist only as immediates in execute-only code.
// docs/xom-crypto.md is the manual.
//
// Every `out` may equal its `in`, and may overlap nothing else. A pointer may
// be null when its length is zero. A tag may be cut short: to 1 byte when it is
// written, and to 4 when it is checked.

#ifndef XOM_CRYPTO_H
#define XOM_CRYPTO_H

#include <stddef.h>
#include <stdint.h>
#include <xom.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum xom_algorithm {
  XOM_AES_128_CTR,
  XOM_AES_256_CTR,
  XOM_AES_128_XTS,
  XOM_AES_256_XTS,
  XOM_AES_128_GCM,
  XOM_AES_256_GCM,
  XOM_CHACHA20_POLY1305,
  XOM_HMAC_SHA256,
  XOM_PASSWORD_HASH,
  XOM_ALGORITHM_COUNT
};

enum xom_direction { XOM_ENCRYPT, XOM_DECRYPT };

// Such as "aes-128-gcm"; null for an unknown algorithm.
const char *xom_algorithm_name(enum xom_algorithm algorithm);

// The name of this architecture's variant number `index`, fastest first; null
// past the last. The CPU may lack it.
const char *xom_variant_name(enum xom_algorithm algorithm, size_t index);

// A key never changes, and any number of threads may use it at once.
struct xom_key;

// Uses the fastest variant that the CPU has. Keeps no readable copy of `bytes`;
// the caller wipes its own.
enum xom_status xom_key_new(struct xom_key **key, enum xom_algorithm algorithm,
                            const void *bytes, size_t bytes_len);
enum xom_status xom_key_new_variant(struct xom_key **key,
                                    enum xom_algorithm algorithm,
                                    const char *variant, const void *bytes,
                                    size_t bytes_len);
// Adds a reference, which xom_key_free drops. Returns `key`.
struct xom_key *xom_key_ref(struct xom_key *key);
void xom_key_free(struct xom_key *key);
const char *xom_key_variant(const struct xom_key *key);

// CTR, where `iv` is the first counter block, and XTS, where it is the tweak.
enum xom_status xom_crypt(const struct xom_key *key,
                          enum xom_direction direction, const uint8_t iv[16],
                          const void *in, void *out, size_t len);

// GCM and ChaCha20-Poly1305. If the tag is wrong, xom_open zeroes `out`.
enum xom_status xom_seal(const struct xom_key *key, const void *nonce,
                         size_t nonce_len, const void *aad, size_t aad_len,
                         const void *in, void *out, size_t len, void *tag,
                         size_t tag_len);
enum xom_status xom_open(const struct xom_key *key, const void *nonce,
                         size_t nonce_len, const void *aad, size_t aad_len,
                         const void *in, void *out, size_t len, const void *tag,
                         size_t tag_len);

// HMAC.
enum xom_status xom_mac(const struct xom_key *key, const void *in, size_t len,
                        void *tag, size_t tag_len);
enum xom_status xom_mac_verify(const struct xom_key *key, const void *in,
                               size_t len, const void *tag, size_t tag_len);

// Whether `hash` equals the bytes that `key` was made from.
enum xom_status xom_password_verify(const struct xom_key *key, const void *hash,
                                    size_t hash_len);

// One message, in pieces of any length. For one thread at a time.
struct xom_stream;

enum xom_status xom_stream_new(struct xom_stream **stream);
void xom_stream_free(struct xom_stream *stream);
// Makes `to` continue from where `from` stands, independently of it.
void xom_stream_copy(struct xom_stream *to, const struct xom_stream *from);

// Drops any message in progress. The stream holds a reference to `key` until
// it is freed or given another. HMAC takes no IV and ignores the direction.
enum xom_status xom_stream_start(struct xom_stream *stream, struct xom_key *key,
                                 enum xom_direction direction, const void *iv,
                                 size_t iv_len);
// Authenticates without encrypting: an AEAD's associated data, which precedes
// its text, or HMAC's message.
enum xom_status xom_stream_absorb(struct xom_stream *stream, const void *in,
                                  size_t len);
// Writes exactly `len` bytes. What an AEAD decrypts is not to be trusted until
// xom_stream_verify succeeds.
enum xom_status xom_stream_crypt(struct xom_stream *stream, const void *in,
                                 void *out, size_t len);
// These end an authenticated message: an encrypted one with the first, a
// decrypted one with the second, and HMAC with either.
enum xom_status xom_stream_finish(struct xom_stream *stream, void *tag,
                                  size_t tag_len);
enum xom_status xom_stream_verify(struct xom_stream *stream, const void *tag,
                                  size_t tag_len);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

// SPDX-License-Identifier: MIT
// Streams: cuts pieces of any length into the whole blocks that jobs take.

#include "stream.h"

#include <stdlib.h>

enum xom_status xom_stream_new(struct xom_stream **stream) {
  TRY(check_pointer(stream, sizeof *stream));
  *stream = malloc(sizeof **stream);
  if (!*stream)
    return xom_fail(XOM_ERR_NO_MEMORY, "no memory for a stream");
  memset(*stream, 0, offsetof(struct xom_stream, pending));
  return XOM_OK;
}

// Wipes what a message leaves that may be secret: key stream, and HMAC's input.
INLINE void end_message(struct xom_stream *stream) {
  if (stream->phase == PHASE_CRYPT)
    wipe(stream->key_stream, sizeof stream->key_stream);
  else if (stream->phase == PHASE_ABSORB && stream->pending_used)
    wipe(stream->pending, stream->pending_used);
  stream->phase = PHASE_IDLE;
}

void xom_stream_free(struct xom_stream *stream) {
  if (!stream)
    return;
  end_message(stream);
  xom_key_free(stream->key);
  free(stream);
}

// Most messages keep the last one's key, and skip the shared count.
INLINE void set_key(struct xom_stream *stream, struct xom_key *key) {
  struct xom_key *old = stream->key;
  if (old != key) {
    stream->key = xom_key_ref(key);
    xom_key_free(old);
  }
}

void xom_stream_copy(struct xom_stream *to, const struct xom_stream *from) {
  if (to == from)
    return;
  end_message(to);
  set_key(to, from->key);
  memcpy(to, from, offsetof(struct xom_stream, pending) + from->pending_len);
}

enum xom_status xom_stream_start(struct xom_stream *stream, struct xom_key *key,
                                 enum xom_direction direction, const void *iv,
                                 size_t iv_len) {
  TRY(check_pointer(stream, sizeof *stream));
  // After a failure, the old message must not go on under the old nonce.
  end_message(stream);
  TRY(check_kind(key, ~KIND_PASSWORD, __func__));
  TRY(check_direction(direction));
  TRY(check_iv(key->algorithm, iv, iv_len));
  set_key(stream, key);
  stream->phase = PHASE_ABSORB;
  stream->flags = direction == XOM_DECRYPT && key->algorithm->kind != KIND_HMAC
                      ? JOB_DECRYPT
                      : 0;
  stream->absorb_total = stream->crypt_total = stream->hashed = 0;
  stream->pending_len = stream->pending_used = stream->key_stream_len = 0;
  stream->iv_len = iv_len;
  // With a fixed size, the stores are those that a stub's loads can follow.
  if (iv_len == 12)
    memcpy(stream->iv, iv, 12);
  else if (iv_len == 16)
    memcpy(stream->iv, iv, 16);
  else if (iv_len)
    memcpy(stream->iv, iv, iv_len);
  return XOM_OK;
}

INLINE enum xom_status check_stream(const struct xom_stream *stream,
                                    unsigned kinds, const char *call) {
  TRY(check_pointer(stream, sizeof *stream));
  if (stream->phase == PHASE_IDLE)
    return refuse(xom_fail(
        XOM_ERR_STATE, "%s needs a message in progress; call xom_stream_start",
        call));
  return check_kind(stream->key, kinds, call);
}

// Work that failed part-way leaves a message that cannot go on.
INLINE enum xom_status end_on_failure(struct xom_stream *stream,
                                      enum xom_status status) {
  if (status != XOM_OK)
    end_message(stream);
  return status;
}

static enum xom_status absorb_blocks(struct xom_stream *stream,
                                     const uint8_t *in, size_t len) {
  return stream->key->algorithm->kind == KIND_HMAC
             ? xom_hmac_absorb(stream, in, len)
             : xom_aead_absorb(stream, in, len);
}

INLINE void append(struct xom_stream *stream, const uint8_t *in, size_t len) {
  if (len == 1)
    stream->pending[stream->pending_len] = *in;
  else if (len)
    memcpy(stream->pending + stream->pending_len, in, len);
  stream->pending_len += len;
  if (stream->pending_used < stream->pending_len)
    stream->pending_used = stream->pending_len;
}

__attribute__((noinline)) static enum xom_status
feed_past_capacity(struct xom_stream *stream, const uint8_t *in, size_t len) {
  if (stream->pending_len) {
    size_t room = PENDING_CAPACITY - stream->pending_len;
    append(stream, in, room);
    stream->pending_len = 0;
    TRY(absorb_blocks(stream, stream->pending, PENDING_CAPACITY));
    in += room;
    len -= room;
  }
  size_t whole = len > PENDING_CAPACITY ? len & -(size_t)MAX_BLOCK_LEN : 0;
  if (whole)
    TRY(absorb_blocks(stream, in, whole));
  append(stream, in + whole, len - whole);
  return XOM_OK;
}

// Authenticates `len` bytes, at once or when more have come.
INLINE enum xom_status feed(struct xom_stream *stream, const uint8_t *in,
                            size_t len) {
  if (len > PENDING_CAPACITY - stream->pending_len)
    return feed_past_capacity(stream, in, len);
  append(stream, in, len);
  return XOM_OK;
}

enum xom_status xom_stream_absorb(struct xom_stream *stream, const void *in,
                                  size_t len) {
  TRY(check_stream(stream, KIND_AEAD | KIND_HMAC, __func__));
  if (stream->phase != PHASE_ABSORB)
    return xom_fail(XOM_ERR_STATE, "associated data must precede the text");
  TRY(check_input(stream->key->algorithm, stream->absorb_total, in, len));
  stream->absorb_total += len;
  return end_on_failure(stream, feed(stream, in, len));
}

// Turns text with the key stream that the latest job left.
static enum xom_status use_key_stream(struct xom_stream *stream,
                                      const uint8_t *in, uint8_t *out,
                                      size_t len) {
  const struct algorithm *algorithm = stream->key->algorithm;
  const uint8_t *key_stream =
      stream->key_stream + algorithm->block_len - stream->key_stream_len;
  bool authenticates = algorithm->kind == KIND_AEAD;
  bool decrypts = stream->flags & JOB_DECRYPT;
  if (authenticates && decrypts)
    TRY(feed(stream, in, len));
  size_t i = 0;
  for (uint64_t text, mask; i + sizeof text <= len; i += sizeof text) {
    memcpy(&text, in + i, sizeof text);
    memcpy(&mask, key_stream + i, sizeof mask);
    text ^= mask;
    memcpy(out + i, &text, sizeof text);
  }
  for (; i < len; i++)
    out[i] = in[i] ^ key_stream[i];
  stream->key_stream_len -= len;
  stream->crypt_total += len;
  return authenticates && !decrypts ? feed(stream, out, len) : XOM_OK;
}

// TLS 1.3, known by the length of its header, encrypts each record's type in a
// call of its own. Making that byte's key stream early saves a job.
INLINE bool expects_more(const struct xom_stream *stream, size_t len) {
  enum { TLS13_HEADER_LEN = 5 };
  return stream->absorb_total == TLS13_HEADER_LEN &&
         !(stream->flags & JOB_DECRYPT) &&
         stream->crypt_total + len < stream->key->algorithm->message_len.max;
}

INLINE enum xom_status crypt_text(struct xom_stream *stream, const uint8_t *in,
                                  uint8_t *out, size_t len) {
  const struct algorithm *algorithm = stream->key->algorithm;
  size_t head = min_size(len, stream->key_stream_len);
  if (head)
    TRY(use_key_stream(stream, in, out, head));
  if (head == len)
    return XOM_OK;
  size_t tail = (len - head) & (algorithm->block_len - 1);
  size_t whole = len - head - tail;
  bool ahead = tail;
  if (algorithm->kind == KIND_AEAD) {
    ahead |= expects_more(stream, whole);
    TRY(xom_aead_crypt(stream, in + head, out + head, whole, ahead));
  } else {
    xom_cipher_crypt(stream, in + head, out + head, whole, ahead);
  }
  stream->crypt_total += whole;
  stream->key_stream_len = ahead ? algorithm->block_len : 0;
  return tail ? use_key_stream(stream, in + len - tail, out + len - tail, tail)
              : XOM_OK;
}

// XTS numbers its data units in little-endian order.
static void crypt_data_unit(struct xom_stream *stream, const uint8_t *in,
                            uint8_t *out, size_t len) {
  xom_cipher_crypt(stream, in, out, len, false);
  unsigned __int128 tweak;
  memcpy(&tweak, stream->iv, sizeof tweak);
  tweak++;
  memcpy(stream->iv, &tweak, sizeof tweak);
}

enum xom_status xom_stream_crypt(struct xom_stream *stream, const void *in,
                                 void *out, size_t len) {
  TRY(check_stream(stream, KIND_CTR | KIND_XTS | KIND_AEAD, __func__));
  const struct algorithm *algorithm = stream->key->algorithm;
  TRY(check_text(algorithm, stream->crypt_total, in, out, len));
  if (algorithm->kind == KIND_XTS) {
    crypt_data_unit(stream, in, out, len);
    return XOM_OK;
  }
  if (!len)
    return XOM_OK;
  if (stream->phase == PHASE_ABSORB) {
    // Associated data is padded with zeros to 16 bytes.
    memset(stream->pending + stream->pending_len, 0, 16);
    stream->pending_len += -stream->pending_len % 16;
    stream->phase = PHASE_CRYPT;
  }
  return end_on_failure(stream, crypt_text(stream, in, out, len));
}

INLINE enum xom_status finish(struct xom_stream *stream, struct user_tag tag,
                              const char *call) {
  TRY(check_stream(stream, KIND_AEAD | KIND_HMAC, call));
  const struct algorithm *algorithm = stream->key->algorithm;
  TRY(check_tag(algorithm, tag));
  bool decrypts = stream->flags & JOB_DECRYPT;
  if (algorithm->kind == KIND_AEAD && decrypts != (tag.flags == JOB_CHECK_TAG))
    return xom_fail(XOM_ERR_STATE, "%s cannot end a message that is being %s",
                    call, decrypts ? "decrypted" : "encrypted");
  enum xom_status status = algorithm->kind == KIND_HMAC
                               ? xom_hmac_finish(stream, &tag)
                               : xom_aead_finish(stream, &tag);
  end_message(stream);
  return status;
}

enum xom_status xom_stream_finish(struct xom_stream *stream, void *tag,
                                  size_t tag_len) {
  return finish(stream, (struct user_tag){JOB_WRITE_TAG, tag, NULL, tag_len},
                __func__);
}

enum xom_status xom_stream_verify(struct xom_stream *stream, const void *tag,
                                  size_t tag_len) {
  return finish(stream, (struct user_tag){JOB_CHECK_TAG, NULL, tag, tag_len},
                __func__);
}

// SPDX-License-Identifier: MIT
// Prints the error for each wrong call, and checks that it wrote nothing.

#include "support.h"

static uint8_t in[256], out[256], tag[64];
static const uint8_t zeros[256];

static void refused(enum xom_status wanted, enum xom_status status,
                    const char *call, int line) {
  expect_at(wanted, status, call, line);
  puts(xom_strerror(status));
  CHECK(!memcmp(out, zeros, sizeof out) && !memcmp(tag, zeros, sizeof tag));
}

#define REFUSED(error, call) refused(XOM_ERR_##error, call, #call, __LINE__)

static struct xom_key *new_key(enum xom_algorithm algorithm) {
  struct xom_key *key;
  OK(xom_key_new(&key, algorithm, in, usual_key_len(algorithm)));
  return key;
}

static struct xom_key *ctr, *xts, *gcm, *chacha, *hmac, *password;

static void wrong_keys(void) {
  struct xom_key *key = ctr;
  REFUSED(KEY_LENGTH, xom_key_new(&key, XOM_AES_128_GCM, in, 32));
  CHECK(!key);
  REFUSED(KEY_LENGTH, xom_key_new(&key, XOM_PASSWORD_HASH, in, 129));
  REFUSED(WEAK_KEY, xom_key_new(&key, XOM_AES_128_XTS, zeros, 32));
  REFUSED(ARGUMENT, xom_key_new(&key, XOM_ALGORITHM_COUNT, in, 16));
  REFUSED(ARGUMENT, xom_key_new(&key, XOM_HMAC_SHA256, NULL, 16));
  REFUSED(ARGUMENT, xom_key_new_variant(&key, XOM_HMAC_SHA256, "md5", in, 16));
  REFUSED(ARGUMENT, xom_crypt(gcm, XOM_ENCRYPT, in, in, out, 16));
  REFUSED(ARGUMENT, xom_mac(NULL, in, 16, tag, 32));
  REFUSED(ARGUMENT, xom_password_verify(hmac, in, 32));
  xom_key_free(NULL);
}

static void wrong_messages(void) {
  REFUSED(ARGUMENT, xom_crypt(ctr, 2, in, in, out, 16));
  REFUSED(ARGUMENT, xom_crypt(ctr, XOM_ENCRYPT, in, out + 15, out, 16));
  REFUSED(ARGUMENT, xom_crypt(ctr, XOM_ENCRYPT, in, out, out + 1, 16));
  REFUSED(ARGUMENT, xom_crypt(ctr, XOM_ENCRYPT, in, NULL, out, 5));
  REFUSED(MESSAGE_LENGTH, xom_crypt(xts, XOM_ENCRYPT, in, in, out, 15));
  REFUSED(MESSAGE_LENGTH,
          xom_crypt(xts, XOM_ENCRYPT, in, out, out, (16 << 20) + 1));
  REFUSED(MESSAGE_LENGTH,
          xom_seal(gcm, in, 12, NULL, 0, out, out, (1ull << 36) - 31, tag, 16));
  REFUSED(MESSAGE_LENGTH,
          xom_seal(chacha, in, 12, NULL, 0, out, out, SIZE_MAX, tag, 16));
  REFUSED(IV_LENGTH, xom_seal(gcm, in, 0, NULL, 0, in, out, 16, tag, 16));
  REFUSED(IV_LENGTH, xom_seal(gcm, in, 129, NULL, 0, in, out, 16, tag, 16));
  REFUSED(IV_LENGTH, xom_seal(chacha, in, 8, NULL, 0, in, out, 16, tag, 16));
  REFUSED(TAG_LENGTH, xom_seal(gcm, in, 12, NULL, 0, in, out, 16, tag, 17));
  REFUSED(TAG_LENGTH, xom_open(chacha, in, 12, NULL, 0, in, out, 16, tag, 3));
  REFUSED(TAG_LENGTH, xom_mac(hmac, in, 16, tag, 0));
  REFUSED(TAG_LENGTH, xom_mac_verify(hmac, in, 16, tag, 0));
}

static void wrong_order(void) {
  struct xom_stream *stream;
  uint8_t text[16] = {0}, good_tag[16];
  OK(xom_stream_new(&stream));
  REFUSED(STATE, xom_stream_crypt(stream, in, out, 16));
  REFUSED(ARGUMENT, xom_stream_start(stream, password, XOM_ENCRYPT, NULL, 0));
  OK(xom_stream_start(stream, gcm, XOM_DECRYPT, in, 12));
  OK(xom_stream_crypt(stream, text, text, 1));
  REFUSED(STATE, xom_stream_absorb(stream, in, 1));
  REFUSED(STATE, xom_stream_finish(stream, tag, 16));
  // A start that fails ends the message before it.
  REFUSED(IV_LENGTH, xom_stream_start(stream, gcm, XOM_ENCRYPT, in, 0));
  REFUSED(STATE, xom_stream_crypt(stream, in, out, 16));
  // A second tag under one nonce would give the hash key away.
  OK(xom_stream_start(stream, gcm, XOM_ENCRYPT, in, 12));
  OK(xom_stream_finish(stream, good_tag, 16));
  REFUSED(STATE, xom_stream_finish(stream, tag, 16));
  OK(xom_stream_start(stream, hmac, XOM_ENCRYPT, NULL, 0));
  REFUSED(ARGUMENT, xom_stream_crypt(stream, in, out, 16));
  xom_stream_free(stream);
}

// What is allowed, at the edge of what is not.
static void edges(void) {
  uint8_t whole[32];
  OK(xom_crypt(ctr, XOM_ENCRYPT, in, NULL, NULL, 0));
  OK(xom_seal(chacha, in, 12, NULL, 0, NULL, NULL, 0, whole, 16));
  OK(xom_seal(chacha, in, 12, NULL, 0, NULL, NULL, 0, tag, 1));
  CHECK(tag[0] == whole[0] && all_are(tag + 1, 31, 0));
  OK(xom_mac(hmac, NULL, 0, whole, 32));
  OK(xom_mac(hmac, NULL, 0, tag, 3));
  CHECK(!memcmp(tag, whole, 3) && all_are(tag + 3, 29, 0));

  // Each call on an XTS stream is the next data unit.
  struct xom_stream *stream;
  uint8_t tweak[16] = {0xff};
  OK(xom_stream_new(&stream));
  OK(xom_stream_start(stream, xts, XOM_ENCRYPT, tweak, 16));
  OK(xom_stream_crypt(stream, in, out, 32));
  OK(xom_stream_crypt(stream, in, out, 32));
  OK(xom_crypt(xts, XOM_ENCRYPT, (uint8_t[16]){0, 1}, in, whole, 32));
  CHECK(!memcmp(out, whole, 32));

  // A stream keeps its key alive.
  OK(xom_stream_start(stream, hmac, XOM_ENCRYPT, NULL, 0));
  xom_key_free(hmac);
  hmac = new_key(XOM_AES_128_CTR);
  OK(xom_stream_finish(stream, whole, 32));
  CHECK(!memcmp(tag, whole, 3));
  xom_stream_free(stream);
}

int main(void) {
  OK(xom_init(XOM_ALLOW_UNENFORCED));
  randomize(in, sizeof in);
  ctr = new_key(XOM_AES_128_CTR);
  xts = new_key(XOM_AES_128_XTS);
  gcm = new_key(XOM_AES_128_GCM);
  chacha = new_key(XOM_CHACHA20_POLY1305);
  hmac = new_key(XOM_HMAC_SHA256);
  password = new_key(XOM_PASSWORD_HASH);
  wrong_keys();
  wrong_messages();
  wrong_order();
  edges();
}

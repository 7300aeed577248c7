// SPDX-License-Identifier: MIT

#include "check.h"
#include "subject.h"

static enum xom_algorithm current;
static struct xom_key *key;
static struct xom_stream *stream;

static bool set_key(enum xom_algorithm algorithm, const char *variant,
                    const uint8_t *bytes, size_t bytes_len) {
  current = algorithm;
  enum xom_status status =
      xom_key_new_variant(&key, algorithm, variant, bytes, bytes_len);
  if (status == XOM_ERR_CPU)
    return false;
  CHECK_EQUAL(status, XOM_OK);
  CHECK_EQUAL(xom_stream_new(&stream), XOM_OK);
  return true;
}

static void use(size_t len) {
  static const uint8_t zeros[MAX_MESSAGE];
  static uint8_t text[MAX_MESSAGE], tag[32];
  size_t iv_len = 0;
  switch (current) {
  case XOM_PASSWORD_HASH:
    CHECK_EQUAL(xom_password_verify(key, zeros, 32), XOM_ERR_MISMATCH);
    return;
  case XOM_HMAC_SHA256:
    CHECK_EQUAL(xom_mac(key, zeros, len, tag, 32), XOM_OK);
    CHECK_EQUAL(xom_mac_verify(key, zeros, len, tag, 32), XOM_OK);
    break;
  case XOM_AES_128_GCM:
  case XOM_AES_256_GCM:
    CHECK_EQUAL(xom_seal(key, zeros, 16, NULL, 0, zeros, text, 16, tag, 16),
                XOM_OK);
    __attribute__((fallthrough));
  case XOM_CHACHA20_POLY1305:
    iv_len = 12;
    CHECK_EQUAL(xom_open(key, zeros, 12, NULL, 0, zeros, text, 16, zeros, 16),
                XOM_ERR_MISMATCH);
    CHECK_EQUAL(xom_seal(key, zeros, 12, NULL, 0, zeros, text, len, tag, 16),
                XOM_OK);
    CHECK_EQUAL(xom_open(key, zeros, 12, NULL, 0, text, text, len, tag, 16),
                XOM_OK);
    break;
  default:
    iv_len = 16;
    CHECK_EQUAL(xom_crypt(key, XOM_ENCRYPT, zeros, zeros, text, len), XOM_OK);
    CHECK_EQUAL(xom_crypt(key, XOM_DECRYPT, zeros, text, text, len), XOM_OK);
  }
  CHECK_EQUAL(xom_stream_start(stream, key, XOM_ENCRYPT, zeros, iv_len),
              XOM_OK);
  CHECK_EQUAL(iv_len ? xom_stream_crypt(stream, zeros, text, len)
                     : xom_stream_absorb(stream, zeros, len),
              XOM_OK);
}

static void free_key(void) {
  xom_stream_free(stream);
  xom_key_free(key);
}

const struct subject libxom = {set_key, use, free_key};

// SPDX-License-Identifier: MIT
// Runs each kind of job of each variant, for the harness that clears registers.
// With "record" it writes the results, and otherwise compares them with those
// on standard input.
//
//   cleared record|check NAME

#include "stream.h"
#include "support.h"

// AES needs more to reach its widest loop.
enum { LEN = 100, AES_LEN = 150, AAD_LEN = 13 };

static bool records;
static uint8_t message[AES_LEN], iv[16];

// Text that is being turned in place, and what it must become.
static uint8_t text[AES_LEN], before[AES_LEN], after[AES_LEN];
static size_t watched;

// A clear may leave a byte unwritten, but never wrong.
void on_clear(void) {
  for (size_t i = 0; i < watched; i++)
    CHECK(text[i] == before[i] || text[i] == after[i]);
}

static void result(const void *bytes, size_t len) {
  uint8_t expected[AES_LEN];
  if (records)
    CHECK(fwrite(bytes, len, 1, stdout) == 1);
  else
    CHECK(fread(expected, len, 1, stdin) == 1 && !memcmp(expected, bytes, len));
}

// In place and back again, where the way back is known at every clear.
static void both_ways(enum xom_algorithm algorithm, struct xom_key *key) {
  uint8_t tag[16] = {0};
  size_t len = named(algorithm, "aes") ? AES_LEN : LEN;
  bool aead = is_aead(algorithm);
  OK(aead ? xom_seal(key, iv, 12, message, AAD_LEN, message, text, len, tag, 16)
          : xom_crypt(key, XOM_ENCRYPT, iv, message, text, len));
  result(text, len);
  result(tag, sizeof tag);
  memcpy(before, text, len);
  memcpy(after, message, len);
  watched = len;
  OK(aead ? xom_open(key, iv, 12, message, AAD_LEN, text, text, len, tag, 16)
          : xom_crypt(key, XOM_DECRYPT, iv, text, text, len));
  watched = 0;
  CHECK(!memcmp(text, message, len));
}

// Seals a state, resumes from it, and rejects a wrong tag.
static void in_pieces(enum xom_algorithm algorithm, struct xom_key *key) {
  struct xom_stream *stream;
  uint8_t tag[16];
  bool aead = is_aead(algorithm);
  OK(xom_stream_new(&stream));
  OK(xom_stream_start(stream, key, XOM_ENCRYPT, iv, usual_iv_len(algorithm)));
  if (aead) {
    OK(xom_stream_crypt(stream, message, text, LEN));
    result(text, LEN);
  } else {
    // The stream would hold back so short a piece.
    OK(xom_hmac_absorb(stream, message, 64));
  }
  OK(xom_stream_finish(stream, tag, sizeof tag));
  result(tag, sizeof tag);
  EXPECT(XOM_ERR_MISMATCH,
         aead ? xom_open(key, iv, 12, NULL, 0, NULL, NULL, 0, tag, 16)
              : xom_mac_verify(key, NULL, 0, tag, 16));
  xom_stream_free(stream);
}

// A cleared register would match a hash of zeros.
static void passwords(void) {
  static const uint8_t zeros[32];
  struct xom_key *key;
  OK(xom_key_new(&key, XOM_PASSWORD_HASH, message, 32));
  // More calls than the stub has instructions, for clears that go unnoticed.
  for (int i = 0; i < 200; i++)
    EXPECT(XOM_ERR_MISMATCH, xom_password_verify(key, zeros, 32));
  strcpy(context, "the right password");
  for (int i = 0; i < 2; i++)
    OK(xom_password_verify(key, message, 32));
}

int main(int argc, char **argv) {
  CHECK(argc == 3);
  records = !strcmp(argv[1], "record");
  OK(xom_init(XOM_ALLOW_UNENFORCED));
  randomize(message, sizeof message);
  randomize(iv, sizeof iv);
  for (enum xom_algorithm algorithm = 0; algorithm < XOM_ALGORITHM_COUNT;
       algorithm++) {
    if (!named(algorithm, argv[2]))
      continue;
    if (usual_iv_len(algorithm))
      each_variant(algorithm, both_ways);
    if (is_aead(algorithm) || algorithm == XOM_HMAC_SHA256)
      each_variant(algorithm, in_pieces);
    if (algorithm == XOM_PASSWORD_HASH)
      passwords();
  }
}

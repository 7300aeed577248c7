// SPDX-License-Identifier: MIT
// HMAC's key set-up, and its variants.

#include "algorithm.h"
#include "hmac_native.h"
#include "hmac_plain.h"
#include "secrets.h"

#if defined(__x86_64__)
#define VARIANTS(X) X("sha-ni", native) X("sse4.1", plain)
#elif defined(__aarch64__)
#define VARIANTS(X) X("armv8-sha2", native) X("neon", plain)
#else
#include "hmac_vector.h"
#define VARIANTS(X) X("zvknha", vector) X("zknh", native) X("scalar", plain)
#endif

enum { SHA256_BLOCK_LEN = 64, SHA256_DIGEST_LEN = 32 };

struct hashed {
  uint8_t state[SHA256_DIGEST_LEN], digest[SHA256_DIGEST_LEN];
};

// Key material on its way. It lives on the part of the stack that libxom wipes.
struct scratch {
  uint8_t key[SHA256_BLOCK_LEN], blocks[2 * SHA256_BLOCK_LEN];
  struct hashed before, after;
};

static void hash_long_key(const struct key_source *key, struct scratch *s) {
  size_t rest = key->len % SHA256_BLOCK_LEN, whole = key->len - rest;
  for (size_t done = 0, len; done < whole; done += len) {
    len = min_size(whole - done, XOM_PIECE_SIZE);
    xom_sha256_plain_call(key->setup, done ? s->before.state : NULL,
                          key->bytes + done, len, s->after.state);
    s->before = s->after;
  }
  memcpy(s->blocks, key->bytes + whole, rest);
  uint64_t bits = __builtin_bswap64(8 * key->len);
  size_t padded =
      ((rest + sizeof bits) / SHA256_BLOCK_LEN + 1) * SHA256_BLOCK_LEN;
  s->blocks[rest] = 0x80;
  memcpy(s->blocks + padded - sizeof bits, &bits, sizeof bits);
  xom_sha256_plain_call(key->setup, s->before.state, s->blocks, padded,
                        s->after.state);
  memcpy(s->key, s->after.digest, SHA256_DIGEST_LEN);
}

static void derive(void *secrets, const void *context) {
  static const struct {
    uint8_t offset, pad;
  } states[] = {{INNER, 0x36}, {OUTER, 0x5c}, {SEALING, 0xa9}};
  const struct key_source *key = context;
  struct scratch s = {0};
  if (key->len > SHA256_BLOCK_LEN)
    hash_long_key(key, &s);
  else if (key->len)
    memcpy(s.key, key->bytes, key->len);
  for (size_t i = 0; i < sizeof states / sizeof *states; i++) {
    for (size_t j = 0; j < SHA256_BLOCK_LEN; j++)
      s.blocks[j] = s.key[j] ^ states[i].pad;
    xom_sha256_plain_call(key->setup, NULL, s.blocks, SHA256_BLOCK_LEN,
                          s.after.state);
    memcpy((uint8_t *)secrets + states[i].offset, s.after.state,
           sizeof s.after.state);
  }
  wipe(&s, sizeof s);
}

#define VARIANT(name, suffix)                                                  \
  {name,                                                                       \
   {&xom_hmac_##suffix##_template},                                            \
   derive,                                                                     \
   &xom_sha256_##suffix##_template},

const struct variant xom_hmac_variants[] = {VARIANTS(VARIANT){0}};

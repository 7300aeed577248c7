// SPDX-License-Identifier: MIT
// Times libxom and OpenSSL on whole messages, and prints a line for each cell:
// what it is, then the nanoseconds of each side.
//
//   measure INTERFACE ALGORITHM[:VARIANT] SIZE...
//
// The interfaces are those of suite.py. `provider` loads the file $XOM_CONF.

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xom/crypto.h>

// The sides take turns in short rounds and the best round counts, so that other
// load on the machine reaches both or neither.
enum { ROUNDS = 25, ROUND_NS = 500000 };
enum { TLS12_AAD_LEN = 13, TLS13_AAD_LEN = 5 };
enum { MAX_SIZE = 1 << 20, PAGE = 4096 };

static enum xom_algorithm algorithm;
static const char *variant;
static bool aead, hmac, encrypts;
static uint8_t key_bytes[64], iv[16], aad[TLS12_AAD_LEN], tag[32];
static size_t key_len, iv_len, tag_len, size, aad_len = TLS12_AAD_LEN;
// The bytes after `size` that encryption is given in a call of their own.
static size_t extra;
static uint8_t *in, *out;

static struct xom_key *key;
static struct xom_stream *stream;
static struct evp {
  EVP_CIPHER *cipher;
  EVP_CIPHER_CTX *cipher_context;
  EVP_MAC *mac;
  EVP_MAC_CTX *mac_context;
} peer, provider;
static OSSL_PARAM tag_parameter[2], digest_parameter[2];

static inline void require(bool holds, const char *otherwise) {
  if (!holds) {
    fprintf(stderr, "%s\n", otherwise);
    exit(1);
  }
}

static inline void ours(enum xom_status status) {
  if (status != XOM_OK)
    require(false, xom_strerror(status));
}

static inline void theirs(int status) { require(status > 0, "OpenSSL failed"); }

static void xom_message(void) {
  if (hmac)
    ours(encrypts ? xom_mac(key, in, size, tag, tag_len)
                  : xom_mac_verify(key, in, size, tag, tag_len));
  else if (!aead)
    ours(xom_crypt(key, encrypts ? XOM_ENCRYPT : XOM_DECRYPT, iv, in, out,
                   size));
  else if (encrypts)
    ours(xom_seal(key, iv, iv_len, aad, aad_len, in, out, size, tag, tag_len));
  else
    ours(xom_open(key, iv, iv_len, aad, aad_len, in, out, size, tag, tag_len));
}

static void xom_streamed_message(void) {
  ours(xom_stream_start(stream, key, encrypts ? XOM_ENCRYPT : XOM_DECRYPT, iv,
                        iv_len));
  if (aead)
    ours(xom_stream_absorb(stream, aad, aad_len));
  ours(hmac
           ? xom_stream_absorb(stream, in, size)
           : xom_stream_crypt(stream, in, out, encrypts ? size : size + extra));
  if (encrypts && extra)
    ours(xom_stream_crypt(stream, in + size, out + size, extra));
  if (tag_len)
    ours(encrypts ? xom_stream_finish(stream, tag, tag_len)
                  : xom_stream_verify(stream, tag, tag_len));
}

// The context keeps its key from message to message.
static inline void evp_message(const struct evp *evp) {
  if (hmac) {
    uint8_t computed[32];
    size_t len;
    theirs(EVP_MAC_init(evp->mac_context, NULL, 0, NULL));
    theirs(EVP_MAC_update(evp->mac_context, in, size));
    theirs(EVP_MAC_final(evp->mac_context, encrypts ? tag : computed, &len,
                         tag_len));
    theirs(encrypts || !CRYPTO_memcmp(computed, tag, tag_len));
    return;
  }
  int len;
  theirs(EVP_CipherInit_ex2(evp->cipher_context, NULL, NULL, iv, encrypts,
                            aead && !encrypts ? tag_parameter : NULL));
  if (aead)
    theirs(EVP_CipherUpdate(evp->cipher_context, NULL, &len, aad, aad_len));
  theirs(EVP_CipherUpdate(evp->cipher_context, out, &len, in,
                          encrypts ? size : size + extra));
  if (encrypts && extra)
    theirs(EVP_CipherUpdate(evp->cipher_context, out + size, &len, in + size,
                            extra));
  if (aead)
    theirs(EVP_CipherFinal_ex(evp->cipher_context, out + size + extra, &len));
  if (aead && encrypts)
    theirs(EVP_CIPHER_CTX_get_params(evp->cipher_context, tag_parameter));
}

static void xom_rekey(void) {
  xom_key_free(key);
  ours(xom_key_new_variant(&key, algorithm, variant, key_bytes, key_len));
}

static void evp_rekey(struct evp *evp) {
  if (hmac) {
    EVP_MAC_CTX_free(evp->mac_context);
    evp->mac_context = EVP_MAC_CTX_new(evp->mac);
    theirs(
        EVP_MAC_init(evp->mac_context, key_bytes, key_len, digest_parameter));
  } else {
    EVP_CIPHER_CTX_free(evp->cipher_context);
    evp->cipher_context = EVP_CIPHER_CTX_new();
    theirs(EVP_CipherInit_ex2(evp->cipher_context, evp->cipher, key_bytes, NULL,
                              encrypts, NULL));
  }
}

static void openssl_message(void) { evp_message(&peer); }
static void openssl_rekey(void) { evp_rekey(&peer); }
static void provider_message(void) { evp_message(&provider); }
static void provider_rekey(void) { evp_rekey(&provider); }

static const struct interface {
  const char *name;
  void (*message)(void), (*rekey)(void);
} interfaces[] = {{"one-shot", xom_message, xom_rekey},
                  {"stream", xom_streamed_message, xom_rekey},
                  {"tls", xom_streamed_message, xom_rekey},
                  {"provider", provider_message, provider_rekey},
                  {0}},
  *interface = interfaces;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static double time_calls(void (*call)(void), long count) {
  double start = now();
  for (long i = 0; i < count; i++)
    call();
  return (now() - start) / count;
}

static void race(void (*first)(void), void (*second)(void)) {
  void (*sides[])(void) = {first, second};
  double best[2];
  long counts[2];
  for (int side = 0; side < 2; side++) {
    for (counts[side] = 1;; counts[side] *= 4)
      if ((best[side] = time_calls(sides[side], counts[side])) * counts[side] >
          ROUND_NS / 10.0)
        break;
    counts[side] = ROUND_NS / best[side] + 1;
  }
  for (int round = 0; round < 2 * ROUNDS; round++) {
    double time = time_calls(sides[round % 2], counts[round % 2]);
    if (round < 2 || time < best[round % 2])
      best[round % 2] = time;
  }
  printf("%.2f %.2f\n", best[0], best[1]);
}

// A time for a wrong answer would mean nothing. This leaves a valid tag, and
// for decryption the ciphertext that goes with it.
static void prepare_message(bool forwards) {
  static uint8_t expected[MAX_SIZE + 1], expected_tag[sizeof tag];
  size_t len = hmac ? 0 : size + extra;
  for (encrypts = true;; encrypts = false) {
    openssl_rekey();
    openssl_message();
    memcpy(expected, out, len);
    memcpy(expected_tag, tag, sizeof tag);
    memset(out, 0, len);
    if (encrypts)
      memset(tag, 0, sizeof tag);
    interface->rekey();
    interface->message();
    require(!memcmp(expected, out, len) && !memcmp(expected_tag, tag, tag_len),
            "libxom and OpenSSL disagree");
    if (encrypts == forwards)
      return;
    memcpy(in, out, len);
  }
}

static void fetch(struct evp *evp, OSSL_LIB_CTX *library, const char *query) {
  if (hmac)
    evp->mac = EVP_MAC_fetch(library, "HMAC", query);
  else
    evp->cipher =
        EVP_CIPHER_fetch(library, xom_algorithm_name(algorithm), query);
  require(evp->mac || evp->cipher, "OpenSSL cannot fetch the algorithm");
}

static void load_provider(void) {
  OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
  require(library && getenv("XOM_CONF") &&
              OSSL_LIB_CTX_load_config(library, getenv("XOM_CONF")),
          "OpenSSL cannot load the configuration in XOM_CONF");
  fetch(&provider, library, "provider=xom");
}

static void choose(char *request) {
  const char *name = strsep(&request, ":");
  variant = request;
  while (xom_algorithm_name(algorithm) &&
         strcmp(xom_algorithm_name(algorithm), name) != 0)
    algorithm++;
  hmac = algorithm == XOM_HMAC_SHA256;
  require(xom_algorithm_name(algorithm), "there is no such algorithm");
  fetch(&peer, NULL, "provider=default");
  if (interface->message == provider_message)
    load_provider();
  if (hmac) {
    digest_parameter[0] =
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, "SHA256", 0);
    key_len = tag_len = 32;
    return;
  }
  aead = EVP_CIPHER_get_flags(peer.cipher) & EVP_CIPH_FLAG_AEAD_CIPHER;
  key_len = EVP_CIPHER_get_key_length(peer.cipher);
  iv_len = EVP_CIPHER_get_iv_length(peer.cipher);
  tag_len = aead ? 16 : 0;
  if (aead && !strcmp(interface->name, "tls")) {
    aad_len = TLS13_AAD_LEN;
    extra = 1;
  }
  tag_parameter[0] = OSSL_PARAM_construct_octet_string(
      OSSL_CIPHER_PARAM_AEAD_TAG, tag, tag_len);
}

int main(int argc, char **argv) {
  require(argc > 3, "usage: measure INTERFACE ALGORITHM[:VARIANT] SIZE...");
  while (strcmp(interface->name, argv[1]) != 0)
    require((++interface)->name, "there is no such interface");
  choose(argv[2]);
  ours(xom_init(XOM_ALLOW_UNENFORCED));
  ours(xom_stream_new(&stream));
  static _Alignas(PAGE) uint8_t buffers[2][MAX_SIZE + PAGE];
  for (size_t i = 0; i < sizeof buffers[0]; i++)
    buffers[0][i] = lrand48();
  memcpy(key_bytes, buffers[0], sizeof key_bytes);
  memcpy(iv, buffers[0] + sizeof key_bytes, sizeof iv);

  encrypts = true;
  xom_rekey();
  printf("%s\n%s\n%s\n", OpenSSL_version(OPENSSL_VERSION_STRING),
         xom_enforcement_name(xom_probe()), xom_key_variant(key));
  race(interface->rekey, openssl_rekey);
  for (int i = 3; i < argc; i++) {
    size = strtoul(argv[i], NULL, 10);
    require(size <= MAX_SIZE, "a message has at most 1 MiB");
    for (int cell = 0; cell < 4; cell++) {
      bool forwards = cell < 2, aligned = cell % 2 == 0;
      in = buffers[0] + (aligned ? 0 : 1);
      // Half a page apart, or loads would seem to the CPU to follow stores.
      out = buffers[1] + PAGE / 2 + (aligned ? 0 : 3);
      prepare_message(forwards);
      printf("%zu %d %d ", size, forwards, aligned);
      race(interface->message, openssl_message);
    }
  }
}

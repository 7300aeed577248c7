// SPDX-License-Identifier: MIT
// Writes seeded test cases with OpenSSL's answers, for the algorithms whose
// names contain NAME, or for all. With LENGTHs, there is one case for each.
//
//   oracle [NAME [LENGTH...]]

#include "case.h"
#include "gcm_nonce.h"
#include "support.h"

#include <openssl/evp.h>

enum { EVERY_LEN_TO = 2100, CASES_PER_KEY = 100 };

static enum xom_algorithm algorithm;
static struct case_header header;
static uint8_t field[FIELD_COUNT][MAX_FIELD_LEN];

static void set_random(enum field which, size_t len) {
  header.len[which] = len;
  randomize(field[which], len);
}

static void encrypt_with_openssl(void) {
  EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, header.algorithm, NULL);
  EVP_CIPHER_CTX *state = EVP_CIPHER_CTX_new();
  bool aead = is_aead(algorithm);
  int len;
  CHECK(cipher && EVP_EncryptInit_ex2(state, cipher, NULL, NULL, NULL));
  CHECK(!aead || EVP_CIPHER_CTX_ctrl(state, EVP_CTRL_AEAD_SET_IVLEN,
                                     header.len[IV], NULL));
  CHECK(EVP_EncryptInit_ex2(state, NULL, field[KEY], field[IV], NULL));
  CHECK(!aead ||
        EVP_EncryptUpdate(state, NULL, &len, field[AAD], header.len[AAD]));
  CHECK(EVP_EncryptUpdate(state, field[CIPHERTEXT], &len, field[PLAINTEXT],
                          header.len[PLAINTEXT]));
  header.len[CIPHERTEXT] = len;
  CHECK(EVP_EncryptFinal_ex(state, field[CIPHERTEXT] + len, &len) && !len);
  CHECK(!aead ||
        EVP_CIPHER_CTX_ctrl(state, EVP_CTRL_AEAD_GET_TAG, 16, field[TAG]));
  EVP_CIPHER_CTX_free(state);
  EVP_CIPHER_free(cipher);
}

static void emit(void) {
  header.valid = true;
  if (algorithm == XOM_PASSWORD_HASH)
    header.valid = header.len[KEY] == header.len[AAD] &&
                   !CRYPTO_memcmp(field[KEY], field[AAD], header.len[KEY]);
  else if (algorithm == XOM_HMAC_SHA256)
    CHECK(EVP_Q_mac(NULL, "HMAC", NULL, "SHA256", NULL, field[KEY],
                    header.len[KEY], field[AAD], header.len[AAD], field[TAG],
                    32, NULL));
  else
    encrypt_with_openssl();
  CHECK(fwrite(&header, sizeof header, 1, stdout) == 1);
  for (int i = 0; i < FIELD_COUNT; i++)
    CHECK(fwrite(field[i], 1, header.len[i], stdout) == header.len[i]);
}

// Sets everything but the key, for a message of `len` bytes.
static void set_message(size_t len) {
  set_random(IV, usual_iv_len(algorithm));
  if (algorithm == XOM_HMAC_SHA256) {
    set_random(AAD, len);
    header.len[TAG] = random_below(4) ? 32 : 4 + random_below(28);
    return;
  }
  set_random(PLAINTEXT, len);
  if (is_aead(algorithm)) {
    set_random(AAD, random_below(random_below(4)   ? 33
                                 : random_below(4) ? 600
                                                   : 2200));
    // TLS 1.3's has a path of its own.
    if (!random_below(3))
      set_random(AAD, 5);
    header.len[TAG] = random_below(4) ? 16 : 4 + random_below(12);
  }
  if (named(algorithm, "gcm") && !random_below(4))
    set_random(IV, 1 + random_below(128));
}

static void emit_lengths(void) {
  // Around the pieces of a restartable job, and far beyond.
  static const size_t longer[] = {4080, 4095, 4096,  4097,  4111,  4112,  4113,
                                  8192, 8207, 16384, 16385, 65599, 300007};
  size_t shortest = named(algorithm, "xts") ? 16 : 0;
  for (size_t len = shortest; len <= EVERY_LEN_TO; len++) {
    if (len == shortest || len % CASES_PER_KEY == 0)
      set_random(KEY, usual_key_len(algorithm));
    set_message(len);
    emit();
  }
  for (size_t i = 0; i < sizeof longer / sizeof *longer; i++) {
    set_message(longer[i]);
    if (is_aead(algorithm) && i % 2)
      set_random(AAD, longer[i - 1]);
    emit();
  }
}

// The counter carries out of each of its bytes, at each place in a batch.
static void emit_counter_wraps(void) {
  for (size_t ones = 1; ones <= 16; ones++)
    for (size_t blocks_before = 0; blocks_before < 40; blocks_before++) {
      set_message(blocks_before == 39 ? 5000 : random_below(1200));
      memset(field[IV] + 16 - ones, 0xff, ones);
      field[IV][15] -= blocks_before;
      emit();
    }
}

// GCM's counter wraps in its last 32 bits, and carries no further.
static void emit_gcm_wraps(void) {
  for (size_t blocks_before = 0; blocks_before < 40; blocks_before++) {
    element wrapped;
    randomize(&wrapped, sizeof wrapped);
    wrapped <<= 32;
    set_message(16 * (blocks_before + 1) + random_below(1200));
    header.len[IV] = 16;
    gcm_nonce_for(field[IV], field[KEY], header.len[KEY],
                  wrapped | (UINT32_MAX - blocks_before));
    memset(field[PLAINTEXT] + 16 * blocks_before, 0, 16);
    emit();
    element stream =
        reverse_bytes(encrypt_block(field[KEY], header.len[KEY], wrapped));
    CHECK(!memcmp(field[CIPHERTEXT] + 16 * blocks_before, &stream, 16));
  }
}

// Ciphertext of all ones, which makes the longest carries in an authenticator.
static void emit_extremes(void) {
  for (size_t len = 16; len <= 4096; len *= 2) {
    set_message(len);
    memset(field[AAD], 0xff, header.len[AAD]);
    memset(field[PLAINTEXT], 0xff, len);
    encrypt_with_openssl();
    memcpy(field[PLAINTEXT], field[CIPHERTEXT], len);
    emit();
  }
}

static void emit_hmac_keys(void) {
  for (size_t len = 0; len <= 20000; len += len < 200 ? 1 : 3960) {
    set_random(KEY, len);
    set_message(random_below(200));
    emit();
  }
}

// The hash itself, then with each byte changed, cut short, and with a zero added.
static void emit_passwords(void) {
  for (size_t len = 1; len <= 128; len++) {
    set_random(KEY, len);
    if (len % 2)
      field[KEY][len - 1] = 0;
    memcpy(field[AAD], field[KEY], len);
    field[AAD][len] = 0;
    for (header.len[AAD] = len - 1; header.len[AAD] <= len + 1;
         header.len[AAD]++)
      emit();
    header.len[AAD] = len;
    for (size_t i = 0; i < len; i++) {
      field[AAD][i] ^= 1 << random_below(8);
      emit();
      field[AAD][i] = field[KEY][i];
    }
  }
}

static void emit_one(size_t len) {
  set_random(KEY, usual_key_len(algorithm));
  if (algorithm != XOM_PASSWORD_HASH) {
    set_message(len);
    emit();
    return;
  }
  header.len[AAD] = header.len[KEY];
  memcpy(field[AAD], field[KEY], header.len[KEY]);
  emit();
  field[AAD][len % header.len[KEY]] ^= 1;
  emit();
}

int main(int argc, char **argv) {
  for (algorithm = 0; algorithm < XOM_ALGORITHM_COUNT; algorithm++) {
    if (argc > 1 && !named(algorithm, argv[1]))
      continue;
    header = (struct case_header){0};
    strcpy(header.algorithm, xom_algorithm_name(algorithm));
    strcpy(context, header.algorithm);
    if (argc > 2) {
      for (int i = 2; i < argc; i++)
        emit_one(strtoul(argv[i], NULL, 10));
      continue;
    }
    if (algorithm == XOM_PASSWORD_HASH)
      emit_passwords();
    else
      emit_lengths();
    if (named(algorithm, "gcm"))
      emit_gcm_wraps();
    if (named(algorithm, "ctr"))
      emit_counter_wraps();
    else if (is_aead(algorithm))
      emit_extremes();
    else if (algorithm == XOM_HMAC_SHA256)
      emit_hmac_keys();
  }
}

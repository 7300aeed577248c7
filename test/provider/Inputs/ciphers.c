// SPDX-License-Identifier: MIT
// Makes the same calls on both sides, in random orders, and compares.

#include "pair.h"

enum { LONGEST = 20000, TAG_LEN = 16 };

static const char *const names[] = {
    "AES-128-CTR",   "AES-256-CTR", "AES-128-XTS",      "AES-256-XTS",
    "id-aes128-GCM", "AES-256-GCM", "ChaCha20-Poly1305"};

struct twins {
  EVP_CIPHER_CTX *of[SIDES];
  int mode;
  bool aead;
};

#define BOTH(twins, function, ...)                                             \
  EACH_SIDE(side) REQUIRE(function((twins)->of[side], __VA_ARGS__) > 0)

static struct twins open_twins(const char *name) {
  struct twins twins;
  subject = name;
  EACH_SIDE(side) {
    EVP_CIPHER *cipher = fetch_cipher(side, name);
    twins.of[side] = EVP_CIPHER_CTX_new();
    REQUIRE(EVP_CipherInit_ex(twins.of[side], cipher, NULL, NULL, NULL, 1));
    twins.mode = EVP_CIPHER_get_mode(cipher);
    twins.aead = EVP_CIPHER_get_flags(cipher) & EVP_CIPH_FLAG_AEAD_CIPHER;
    EVP_CIPHER_free(cipher);
  }
  return twins;
}

static void close_twins(struct twins *twins) {
  EACH_SIDE(side) EVP_CIPHER_CTX_free(twins->of[side]);
}

static void same_description(const char *name) {
  static int (*const properties[])(const EVP_CIPHER *) = {
      EVP_CIPHER_get_mode, EVP_CIPHER_get_key_length, EVP_CIPHER_get_iv_length,
      EVP_CIPHER_get_block_size, EVP_CIPHER_get_nid};
  subject = name;
  EVP_CIPHER *ours = fetch_cipher(OURS, name), *peer = fetch_cipher(PEER, name);
  for (size_t i = 0; i < COUNT(properties); i++)
    REQUIRE(properties[i](ours) == properties[i](peer));
  REQUIRE(EVP_CIPHER_get_flags(ours) == EVP_CIPHER_get_flags(peer));
  EVP_CIPHER_free(ours);
  EVP_CIPHER_free(peer);
}

// A null key keeps the old one.
static void start(struct twins *twins, const uint8_t *key, const uint8_t *iv,
                  int encrypts) {
  size_t order = below(3);
  BOTH(twins, EVP_CipherInit_ex, NULL, NULL, order == 1 ? NULL : key,
       order == 2 ? NULL : iv, encrypts);
  if (order)
    BOTH(twins, EVP_CipherInit_ex, NULL, NULL, order == 1 ? key : NULL,
         order == 2 ? iv : NULL, -1);
}

// Ours goes on in a copy, once the original has another key and is gone.
static void move_to_copy(struct twins *twins, int churn) {
  EVP_CIPHER_CTX *original = twins->of[OURS];
  twins->of[OURS] = EVP_CIPHER_CTX_new();
  REQUIRE(EVP_CIPHER_CTX_copy(twins->of[OURS], original));
  while (churn--) {
    uint8_t key[EVP_MAX_KEY_LENGTH];
    fill(key, sizeof key);
    REQUIRE(EVP_CipherInit_ex(original, NULL, NULL, key, NULL, -1));
  }
  EVP_CIPHER_CTX_free(original);
}

// A null `text` result means associated data.
static void update(struct twins *twins, const uint8_t *in, uint8_t *result,
                   size_t len) {
  static _Thread_local uint8_t out[SIDES][LONGEST];
  bool in_place = result && below(2);
  EACH_SIDE(side) {
    int out_len;
    memcpy(out[side], in, len);
    REQUIRE(EVP_CipherUpdate(twins->of[side], result ? out[side] : NULL,
                             &out_len, in_place ? out[side] : in, len));
    REQUIRE(!result || (size_t)out_len == len);
  }
  REQUIRE(memcmp(out[OURS], out[PEER], len) == 0);
  if (result)
    memcpy(result, out[OURS], len);
}

static void update_in_pieces(struct twins *twins, const uint8_t *in,
                             uint8_t *result, size_t len, int churn) {
  for (size_t done = 0, piece; done < len; done += piece) {
    piece = twins->mode == EVP_CIPH_XTS_MODE ? len : 1 + below(len - done);
    update(twins, in + done, result ? result + done : NULL, piece);
    if (below(4) == 0 || churn > 1)
      move_to_copy(twins, churn);
  }
}

static void same_counter(struct twins *twins) {
  uint8_t next[SIDES][16];
  EACH_SIDE(side)
  REQUIRE(EVP_CIPHER_CTX_get_updated_iv(twins->of[side], next[side], 16));
  REQUIRE(memcmp(next[OURS], next[PEER], 16) == 0);
  REQUIRE(EVP_CIPHER_CTX_get_num(twins->of[OURS]) ==
          EVP_CIPHER_CTX_get_num(twins->of[PEER]));
}

static void round_trip(struct twins *twins, bool new_key, int churn) {
  static _Thread_local uint8_t text[LONGEST], sealed[LONGEST], opened[LONGEST];
  static const int iv_lens[] = {1, 12, 12, 16, 128};
  uint8_t key[EVP_MAX_KEY_LENGTH], iv[128], aad[300], tag[SIDES][TAG_LEN];
  size_t len = below(below(8) ? 300 : LONGEST - 16);
  size_t aad_len = twins->aead ? below(sizeof aad) : 0;
  if (twins->mode == EVP_CIPH_XTS_MODE)
    len += 16;
  fill(key, sizeof key), fill(iv, sizeof iv), fill(aad, aad_len);
  fill(text, len);
  if (below(4) == 0)
    memset(iv + below(13), 0xff, 15); // about to wrap
  if (twins->mode == EVP_CIPH_GCM_MODE) {
    int iv_len = iv_lens[below(COUNT(iv_lens))];
    BOTH(twins, EVP_CIPHER_CTX_ctrl, EVP_CTRL_AEAD_SET_IVLEN, iv_len, NULL);
  }

  int rest;
  start(twins, new_key ? key : NULL, iv, 1);
  update_in_pieces(twins, aad, NULL, aad_len, 1);
  update_in_pieces(twins, text, sealed, len, churn);
  if (twins->mode == EVP_CIPH_CTR_MODE)
    same_counter(twins);
  BOTH(twins, EVP_CipherFinal_ex, sealed + len, &rest);
  if (twins->aead) {
    BOTH(twins, EVP_CIPHER_CTX_ctrl, EVP_CTRL_AEAD_GET_TAG, TAG_LEN, tag[side]);
    REQUIRE(memcmp(tag[OURS], tag[PEER], TAG_LEN) == 0);
  }

  // OpenSSL's XTS needs its key again to change direction.
  start(twins, twins->mode == EVP_CIPH_XTS_MODE ? key : NULL, iv, 0);
  update_in_pieces(twins, aad, NULL, aad_len, 1);
  update_in_pieces(twins, sealed, opened, len, 1);
  REQUIRE(memcmp(text, opened, len) == 0);
  bool forged = twins->aead && below(3) == 0;
  int tag_len = twins->mode == EVP_CIPH_GCM_MODE ? 12 + below(5) : TAG_LEN;
  if (twins->aead) {
    tag[OURS][below(tag_len)] ^= forged;
    BOTH(twins, EVP_CIPHER_CTX_ctrl, EVP_CTRL_AEAD_SET_TAG, tag_len, tag[OURS]);
  }
  EACH_SIDE(side)
  REQUIRE(EVP_CipherFinal_ex(twins->of[side], opened + len, &rest) == !forged);
  ERR_clear_error();
}

// As OpenSSH drives GCM: the cipher counts the packets.
static void ssh_packets(void) {
  struct twins twins = open_twins("AES-256-GCM");
  uint8_t key[32], iv[12], text[100], out[SIDES][sizeof text + TAG_LEN], last;
  fill(key, sizeof key), fill(iv, sizeof iv), fill(text, sizeof text);
  iv[11] = 0xfe;
  BOTH(&twins, EVP_CIPHER_CTX_ctrl, EVP_CTRL_GCM_SET_IV_FIXED, -1, iv);
  BOTH(&twins, EVP_CipherInit_ex, NULL, NULL, key, NULL, -1);
  for (int packet = 0; packet < 4; packet++) {
    BOTH(&twins, EVP_CIPHER_CTX_ctrl, EVP_CTRL_GCM_IV_GEN, 1, &last);
    BOTH(&twins, EVP_Cipher, NULL, text, 4);
    BOTH(&twins, EVP_Cipher, out[side], text, sizeof text);
    EACH_SIDE(side) REQUIRE(EVP_Cipher(twins.of[side], NULL, NULL, 0) == 0);
    BOTH(&twins, EVP_CIPHER_CTX_ctrl, EVP_CTRL_GCM_GET_TAG, TAG_LEN,
         out[side] + sizeof text);
    REQUIRE(memcmp(out[OURS], out[PEER], sizeof *out) == 0);
  }
  close_twins(&twins);
}

// Without a new IV, CTR goes on from its next whole block.
static void counter_survives_a_new_key(void) {
  struct twins twins = open_twins("AES-128-CTR");
  uint8_t key[16], text[40] = {0};
  for (int turn = 0; turn < 3; turn++) {
    fill(key, sizeof key);
    BOTH(&twins, EVP_CipherInit_ex, NULL, NULL, key, NULL, -1);
    update(&twins, text, text, sizeof text);
    same_counter(&twins);
  }
  close_twins(&twins);
}

static void compare(int messages, int churn) {
  for (size_t i = 0; i < COUNT(names); i++) {
    struct twins twins = open_twins(names[i]);
    for (int message = 0; message < messages; message++)
      round_trip(&twins,
                 !message || twins.mode == EVP_CIPH_XTS_MODE || below(2),
                 churn);
    close_twins(&twins);
  }
}

void compare_ciphers_once(void) { compare(1, 1); }

void ciphers(void) {
  for (size_t i = 0; i < COUNT(names); i++)
    same_description(names[i]);
  compare(300, 1);
  compare(1, 1000);
  ssh_packets();
  counter_survives_a_new_key();
}

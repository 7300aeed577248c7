// SPDX-License-Identifier: MIT
// HMAC agrees with the default provider's, whoever computes it.

#include "pair.h"

static EVP_MAC_CTX *open_mac(enum side side, const char *digest,
                             const uint8_t *key, size_t key_len) {
  EVP_MAC *mac = EVP_MAC_fetch(libraries[side], "HMAC", NULL);
  REQUIRE(strcmp(OSSL_PROVIDER_get0_name(EVP_MAC_get0_provider(mac)),
                 side == OURS ? "xom" : "default") == 0);
  EVP_MAC_CTX *context = EVP_MAC_CTX_new(mac);
  EVP_MAC_free(mac);
  OSSL_PARAM params[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST,
                                                          (char *)digest, 0),
                         OSSL_PARAM_construct_octet_string(
                             OSSL_MAC_PARAM_KEY, (void *)key, key_len),
                         OSSL_PARAM_END};
  if (below(2)) {
    REQUIRE(EVP_MAC_CTX_set_params(context, params));
    REQUIRE(EVP_MAC_init(context, NULL, 0, NULL));
  } else {
    params[1] = params[2];
    REQUIRE(EVP_MAC_init(context, key, key_len, params));
  }
  return context;
}

static void same_tags(EVP_MAC_CTX *contexts[SIDES]) {
  uint8_t tags[SIDES][EVP_MAX_MD_SIZE];
  size_t lens[SIDES];
  EACH_SIDE(side) {
    REQUIRE(
        EVP_MAC_final(contexts[side], tags[side], &lens[side], sizeof *tags));
    REQUIRE(EVP_MAC_CTX_get_mac_size(contexts[side]) == lens[side]);
  }
  REQUIRE(lens[OURS] == lens[PEER] &&
          !memcmp(tags[OURS], tags[PEER], lens[OURS]));
}

static void messages(const char *digest) {
  uint8_t key[200], text[3000];
  size_t key_len = below(sizeof key);
  fill(key, key_len);
  EVP_MAC_CTX *contexts[SIDES];
  EACH_SIDE(side) contexts[side] = open_mac(side, digest, key, key_len);
  for (int message = 0; message < 3; message++) {
    for (size_t pieces = below(4); pieces; pieces--) {
      size_t len = below(below(3) ? 100 : sizeof text);
      fill(text, len);
      EACH_SIDE(side) REQUIRE(EVP_MAC_update(contexts[side], text, len));
      EVP_MAC_CTX *original = contexts[OURS];
      contexts[OURS] = EVP_MAC_CTX_dup(original);
      REQUIRE(EVP_MAC_init(original, text, len, NULL));
      EVP_MAC_CTX_free(original);
    }
    same_tags(contexts);
    EACH_SIDE(side) REQUIRE(EVP_MAC_init(contexts[side], NULL, 0, NULL));
  }
  EACH_SIDE(side) EVP_MAC_CTX_free(contexts[side]);
}

// As TLS checks a CBC record, whose padding's length is a secret.
static void padded_record(size_t text_len, size_t padding) {
  uint8_t key[32], header[13], record[1000];
  size_t record_len = text_len + 32 + padding;
  fill(key, sizeof key), fill(header, sizeof header), fill(record, record_len);
  OSSL_PARAM params[] = {
      OSSL_PARAM_construct_size_t(OSSL_MAC_PARAM_TLS_DATA_SIZE, &record_len),
      OSSL_PARAM_END};
  EVP_MAC_CTX *contexts[SIDES];
  EACH_SIDE(side) {
    contexts[side] = open_mac(side, "SHA256", key, sizeof key);
    REQUIRE(EVP_MAC_CTX_set_params(contexts[side], params));
    REQUIRE(EVP_MAC_update(contexts[side], header, sizeof header));
    REQUIRE(EVP_MAC_update(contexts[side], record, text_len));
  }
  same_tags(contexts);
  EACH_SIDE(side) EVP_MAC_CTX_free(contexts[side]);
}

void macs(void) {
  static const char *const digests[] = {"SHA256", "sha2-256", "SHA384", "SHA1"};
  for (size_t i = 0; i < 400; i++)
    messages(subject = digests[i % COUNT(digests)]);
  subject = "padded record";
  for (size_t padding = 0; padding <= 256; padding++)
    padded_record(below(600), padding);
}

// SPDX-License-Identifier: MIT
// TLS between our side and the peer, each way round, over memory. The counters
// in XOM_CONF show that the stubs carried the records.

#include "pair.h"

#include <openssl/ssl.h>
#include <openssl/x509.h>

static unsigned long counted(const char *label) {
  OSSL_PROVIDER *provider = OSSL_PROVIDER_try_load(libraries[OURS], "xom", 1);
  char *status;
  OSSL_PARAM params[] = {
      OSSL_PARAM_construct_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, &status, 0),
      OSSL_PARAM_END};
  REQUIRE(OSSL_PROVIDER_get_params(provider, params) && strstr(status, label));
  unsigned long count =
      strtoul(strstr(status, label) + strlen(label), NULL, 10);
  OSSL_PROVIDER_unload(provider);
  return count;
}

static void give_certificate(SSL_CTX *context, OSSL_LIB_CTX *library) {
  EVP_PKEY *key = EVP_PKEY_Q_keygen(library, NULL, "EC", "P-256");
  X509 *certificate = X509_new_ex(library, NULL);
  REQUIRE(key && X509_set_pubkey(certificate, key) &&
          X509_gmtime_adj(X509_getm_notBefore(certificate), 0) &&
          X509_gmtime_adj(X509_getm_notAfter(certificate), 60) &&
          X509_sign(certificate, key, EVP_sha256()) &&
          SSL_CTX_use_certificate(context, certificate) &&
          SSL_CTX_use_PrivateKey(context, key));
  X509_free(certificate);
  EVP_PKEY_free(key);
}

static SSL *open_end(enum side side, bool serves, const char *suite) {
  bool is_new = strncmp(suite, "TLS_", 4) == 0;
  SSL_CTX *context = SSL_CTX_new_ex(libraries[side], NULL, TLS_method());
  REQUIRE(context && (is_new ? SSL_CTX_set_ciphersuites(context, suite)
                             : SSL_CTX_set_cipher_list(context, suite)));
  SSL_CTX_set_max_proto_version(context,
                                is_new ? TLS1_3_VERSION : TLS1_2_VERSION);
  if (serves)
    give_certificate(context, libraries[side]);
  SSL *end = SSL_new(context);
  SSL_CTX_free(context);
  serves ? SSL_set_accept_state(end) : SSL_set_connect_state(end);
  return end;
}

static size_t send_text(SSL *from, SSL *to) {
  static uint8_t sent[16384], received[sizeof sent];
  int len = 1 + below(below(2) ? 100 : sizeof sent);
  fill(sent, len);
  REQUIRE(SSL_write(from, sent, len) == len);
  REQUIRE(SSL_read(to, received, len) == len && !memcmp(sent, received, len));
  return len;
}

static void edited_record_is_refused(SSL *from, SSL *to) {
  uint8_t record[200];
  REQUIRE(SSL_write(from, "text", 4) == 4);
  int len = BIO_read(SSL_get_wbio(from), record, sizeof record);
  record[len - 1] ^= 1;
  BIO_write(SSL_get_wbio(from), record, len);
  REQUIRE(SSL_get_error(to, SSL_read(to, record, 4)) == SSL_ERROR_SSL);
  ERR_clear_error();
}

static void converse(const char *suite, const char *counter, enum side server) {
  subject = suite;
  SSL *ends[SIDES];
  BIO *towards[SIDES] = {BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem())};
  EACH_SIDE(side) {
    ends[side] = open_end(side, side == server, suite);
    BIO_up_ref(towards[side]);
    SSL_set_bio(ends[side], towards[side], towards[!side]);
  }
  for (int flight = 0; flight < 4; flight++)
    EACH_SIDE(side) SSL_do_handshake(ends[side]);
  REQUIRE(SSL_is_init_finished(ends[OURS]) && SSL_is_init_finished(ends[PEER]));

  unsigned long before = counted(counter), keys = counted("keys: "), sent = 0;
  bool updates = SSL_version(ends[OURS]) == TLS1_3_VERSION;
  for (int turn = 0; turn < 30; turn++) {
    if (updates && turn % 7 == 1)
      REQUIRE(SSL_key_update(ends[turn % 2], SSL_KEY_UPDATE_REQUESTED));
    EACH_SIDE(side) sent += send_text(ends[side], ends[!side]);
  }
  REQUIRE(counted(counter) - before >= sent);
  REQUIRE(!updates || counted("keys: ") - keys >= 8);
  edited_record_is_refused(ends[PEER], ends[OURS]);
  EACH_SIDE(side) SSL_free(ends[side]);
}

void tls(void) {
  static const char *const suites[] = {
      "TLS_AES_128_GCM_SHA256",        "TLS_AES_256_GCM_SHA384",
      "TLS_CHACHA20_POLY1305_SHA256",  "ECDHE-ECDSA-AES128-GCM-SHA256",
      "ECDHE-ECDSA-AES256-GCM-SHA384", "ECDHE-ECDSA-CHACHA20-POLY1305"};
  EACH_SIDE(server) {
    for (size_t i = 0; i < COUNT(suites); i++)
      converse(suites[i], "cipher bytes: ", server);
    converse("ECDHE-ECDSA-AES128-SHA256", "MAC bytes: ", server);
  }
}

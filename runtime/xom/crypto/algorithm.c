// SPDX-License-Identifier: MIT
// The algorithms, and their keys.

#include "algorithm.h"
#include "password/job.h"

#include <inttypes.h>
#include <stdlib.h>

#define BYTES_IN_64_BITS (UINT64_MAX / 8)

#define AES(bits, mode, key_bytes)                                             \
  .name = "aes-" #bits "-" #mode, .variants = xom_##mode##bits##_variants,     \
  .block_len = 16, .key_len = {key_bytes, key_bytes}
#define CTR(bits)                                                              \
  {AES(bits, ctr, (bits) / 8), .kind = KIND_CTR, .iv_len = {16, 16},           \
   .message_len = {0, UINT64_MAX - 1}}
// IEEE 1619 allows 2^20 blocks in a data unit.
#define XTS(bits)                                                              \
  {AES(bits, xts, (bits) / 4), .kind = KIND_XTS, .iv_len = {16, 16},           \
   .message_len = {16, 16 << 20}}
// The message's limit is that of NIST SP 800-38D.
#define GCM(bits)                                                              \
  {AES(bits, gcm, (bits) / 8), .kind = KIND_AEAD, .iv_len = {1, MAX_IV_LEN},   \
   .message_len = {0, (1ull << 36) - 32}, .tag_len = 16}

static const struct algorithm algorithms[XOM_ALGORITHM_COUNT] = {
    [XOM_AES_128_CTR] = CTR(128),
    [XOM_AES_256_CTR] = CTR(256),
    [XOM_AES_128_XTS] = XTS(128),
    [XOM_AES_256_XTS] = XTS(256),
    [XOM_AES_128_GCM] = GCM(128),
    [XOM_AES_256_GCM] = GCM(256),
    [XOM_CHACHA20_POLY1305] = {.name = "chacha20-poly1305",
                               .kind = KIND_AEAD,
                               .variants = xom_chacha_variants,
                               .block_len = 64,
                               .key_len = {32, 32},
                               .iv_len = {12, 12},
                               .message_len = {0, (1ull << 38) - 64},
                               .tag_len = 16},
    [XOM_HMAC_SHA256] = {.name = "hmac-sha256",
                         .kind = KIND_HMAC,
                         .variants = xom_hmac_variants,
                         .block_len = 64,
                         .key_len = {0, BYTES_IN_64_BITS},
                         .message_len = {0, BYTES_IN_64_BITS - 64},
                         .tag_len = 32},
    [XOM_PASSWORD_HASH] = {.name = "password-hash",
                           .kind = KIND_PASSWORD,
                           .variants = xom_password_variants,
                           .key_len = {1, MAX_PASSWORD_HASH_LEN}},
};

const uint8_t xom_tag_masks[2 * MAX_TAG_LEN] = {[0 ... MAX_TAG_LEN - 1] = 0xff};

enum xom_status xom_bad_length(enum xom_status status,
                               const struct algorithm *algorithm,
                               const char *what, struct range range,
                               uint64_t len) {
  if (range.min == range.max)
    return xom_fail(status, "%s takes %s of %" PRIu64 " bytes, not %" PRIu64,
                    algorithm->name, what, range.min, len);
  return xom_fail(
      status, "%s takes %s of %" PRIu64 " to %" PRIu64 " bytes, not %" PRIu64,
      algorithm->name, what, range.min, range.max, len);
}

enum xom_status xom_bad_key(const struct xom_key *key, const char *call) {
  return xom_fail(XOM_ERR_ARGUMENT, "%s cannot use a key that is %s", call,
                  key ? key->algorithm->name : "null");
}

const char *xom_algorithm_name(enum xom_algorithm algorithm) {
  return (unsigned)algorithm < XOM_ALGORITHM_COUNT ? algorithms[algorithm].name
                                                   : NULL;
}

const char *xom_variant_name(enum xom_algorithm algorithm, size_t index) {
  if (!xom_algorithm_name(algorithm))
    return NULL;
  const struct variant *variant = algorithms[algorithm].variants;
  for (; index && variant->name; index--)
    variant++;
  return variant->name;
}

static enum xom_status choose_variant(const struct algorithm *algorithm,
                                      const char *name,
                                      const struct variant **chosen) {
  uint64_t features = xom_cpu_features();
  const struct variant *lacking = NULL;
  for (const struct variant *variant = algorithm->variants; variant->name;
       variant++) {
    if (name && strcmp(name, variant->name) != 0)
      continue;
    if (!(variant->code[0]->features & ~features)) {
      *chosen = variant;
      return XOM_OK;
    }
    lacking = variant;
  }
  if (!lacking)
    return xom_fail(XOM_ERR_ARGUMENT, "%s has no variant called '%s'",
                    algorithm->name, name);
  return xom_fail(XOM_ERR_CPU,
                  "this CPU or kernel lacks instructions for the %s variant of "
                  "%s%s",
                  lacking->name, algorithm->name,
                  name ? "" : ", which needs the fewest");
}

// Byte by byte, so that no vector register is left holding the key.
static bool halves_equal(const volatile uint8_t *bytes, size_t len) {
  uint8_t difference = 0;
  for (size_t i = 0; i < len / 2; i++)
    difference |= bytes[i] ^ bytes[len / 2 + i];
  return !difference;
}

enum xom_status xom_key_new_variant(struct xom_key **key,
                                    enum xom_algorithm number, const char *name,
                                    const void *bytes, size_t bytes_len) {
  TRY(check_pointer(key, sizeof *key));
  *key = NULL;
  if (!xom_algorithm_name(number))
    return xom_fail(XOM_ERR_ARGUMENT, "%d is not an algorithm", number);
  const struct algorithm *algorithm = &algorithms[number];
  TRY(check_range(XOM_ERR_KEY_LENGTH, algorithm, "a key", algorithm->key_len,
                  bytes_len));
  TRY(check_pointer(bytes, bytes_len));
  if (algorithm->kind == KIND_XTS && halves_equal(bytes, bytes_len))
    return xom_fail(XOM_ERR_WEAK_KEY, "the halves of an XTS key must differ");
  const struct variant *variant = NULL;
  TRY(choose_variant(algorithm, name, &variant));

  struct xom_key *made = malloc(sizeof *made);
  if (!made)
    return xom_fail(XOM_ERR_NO_MEMORY, "no memory for a key");
  *made = (struct xom_key){
      .variant = variant, .algorithm = algorithm, .references = 1};
  struct key_source source = {bytes, bytes_len, NULL};
  if (variant->setup)
    source.setup = xom_template_code(variant->setup) + variant->setup->entry;
  size_t count = variant->code[1] ? 2 : 1;
  enum xom_status status = xom_stubs_derive(made->stubs, variant->code, count,
                                            variant->derive, &source);
  if (status != XOM_OK) {
    free(made);
    return status;
  }
  made->entry[XOM_ENCRYPT] = made->stubs[0].entry;
  made->entry[XOM_DECRYPT] = made->stubs[count - 1].entry;
  *key = made;
  return XOM_OK;
}

enum xom_status xom_key_new(struct xom_key **key, enum xom_algorithm algorithm,
                            const void *bytes, size_t bytes_len) {
  return xom_key_new_variant(key, algorithm, NULL, bytes, bytes_len);
}

struct xom_key *xom_key_ref(struct xom_key *key) {
  if (key)
    atomic_fetch_add_explicit(&key->references, 1, memory_order_relaxed);
  return key;
}

void xom_key_free(struct xom_key *key) {
  if (!key ||
      atomic_fetch_sub_explicit(&key->references, 1, memory_order_acq_rel) != 1)
    return;
  xom_stub_destroy(&key->stubs[0]);
  free(key);
}

const char *xom_key_variant(const struct xom_key *key) {
  return key ? key->variant->name : NULL;
}

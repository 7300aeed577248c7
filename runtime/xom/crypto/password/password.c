// SPDX-License-Identifier: MIT
// Comparison with a stored password hash.

#include "algorithm.h"
#include "password/job.h"
#include "password_stub.h"

static void pad(struct padded_hash *padded, const void *hash, size_t len) {
  *padded = (struct padded_hash){.len = len};
  memcpy(padded->bytes, hash, len);
}

static void derive(void *secrets, const void *context) {
  const struct key_source *key = context;
  pad(secrets, key->bytes, key->len);
}

const struct variant xom_password_variants[] = {
    {"scalar", {&xom_password_template}, derive, NULL}, {0}};

enum xom_status xom_password_verify(const struct xom_key *key, const void *hash,
                                    size_t hash_len) {
  TRY(check_kind(key, KIND_PASSWORD, __func__));
  TRY(check_pointer(hash, hash_len));
  if (!in_range(key->algorithm->key_len, hash_len))
    return XOM_ERR_MISMATCH;
  struct padded_hash candidate;
  pad(&candidate, hash, hash_len);
  enum xom_status status = job_status(run_job(key, 0, &candidate));
  wipe(&candidate, sizeof candidate);
  return status;
}

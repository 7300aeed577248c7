// SPDX-License-Identifier: MIT
// A GCM job whose ciphertext lands on its own flags ends as it began. Were it
// to suspend instead, it would store its hash under the tag's mask.

#include "algorithm.h"
#include "support.h"

static void run(struct xom_key *key, struct aead_job *job) {
  CHECK(xom_stub_call(&key->stubs[0], (uintptr_t)job, 0, 0, 0, 0, 0) ==
        JOB_DONE);
}

static void flags_are_read_once(enum xom_algorithm algorithm,
                                struct xom_key *key) {
  (void)algorithm;
  static const uint8_t nonce[12] = {1};
  uint64_t plain = JOB_SUSPEND, cipher;
  uint8_t expected[16], tag[16] = {0};
  struct sealed_state sealed = {0};
  struct aead_job job = {.in = (uint8_t *)&plain,
                         .out = (uint8_t *)&cipher,
                         .len = sizeof plain,
                         .nonce = nonce,
                         .nonce_len = sizeof nonce,
                         .flags = JOB_WRITE_TAG,
                         .suspend = &sealed,
                         .text_total = sizeof plain,
                         .tag.out = expected};
  // Encrypting twice gives the text back.
  run(key, &job);
  plain = cipher;
  run(key, &job);

  job.out = (uint8_t *)&job.flags;
  job.tag.out = tag;
  run(key, &job);
  CHECK(job.flags == JOB_SUSPEND);
  CHECK(all_are(sealed.bytes, sizeof sealed.bytes, 0));
  CHECK(!memcmp(tag, expected, sizeof tag));
  printf("%s: the flags are read once\n", context);
}

int main(void) {
  OK(xom_init(XOM_ALLOW_UNENFORCED));
  each_variant(XOM_AES_128_GCM, flags_are_read_once);
  each_variant(XOM_AES_256_GCM, flags_are_read_once);
}

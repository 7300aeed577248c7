// SPDX-License-Identifier: MIT
// What an algorithm accepts, and the checks and helpers that every call shares.

#ifndef XOM_CRYPTO_ALGORITHM_H
#define XOM_CRYPTO_ALGORITHM_H

#include "error.h"
#include "guard.h"
#include "job.h"
#include "variant.h"

#include <stdatomic.h>
#include <string.h>
#include <xom/crypto.h>

#pragma GCC visibility push(hidden)

enum kind {
  KIND_CTR = 1,
  KIND_XTS = 2,
  KIND_AEAD = 4,
  KIND_HMAC = 8,
  KIND_PASSWORD = 16,
};

enum { MAX_IV_LEN = 128, MAX_BLOCK_LEN = 64, MAX_TAG_LEN = 32 };
// Checks of shorter tags would let a caller find the right one byte by byte.
enum { MIN_CHECKED_TAG_LEN = 4 };

// Both ends are included.
struct range {
  uint64_t min, max;
};

struct algorithm {
  const char *name;
  enum kind kind;
  const struct variant *variants;
  // Jobs begin at multiples of this, which is a power of two.
  size_t block_len;
  struct range key_len, iv_len, message_len;
  // Of a whole tag.
  size_t tag_len;
};

struct xom_key {
  // The entry for each direction.
  const void *entry[2];
  const struct algorithm *algorithm;
  const struct variant *variant;
  struct xom_stub stubs[2];
  atomic_size_t references;
};

#define INLINE static inline __attribute__((always_inline))

INLINE size_t min_size(size_t a, size_t b) { return a < b ? a : b; }

INLINE bool in_range(struct range range, uint64_t value) {
  return value >= range.min && value <= range.max;
}

// Returns the status of `call` from the current function, unless it is XOM_OK.
#define TRY(call)                                                              \
  do {                                                                         \
    enum xom_status tried = (call);                                            \
    if (__builtin_expect(tried != XOM_OK, 0))                                  \
      return tried;                                                            \
  } while (0)

__attribute__((cold)) enum xom_status
xom_bad_length(enum xom_status status, const struct algorithm *algorithm,
               const char *what, struct range range, uint64_t len);
__attribute__((cold)) enum xom_status xom_bad_key(const struct xom_key *key,
                                                  const char *call);

// Tells the compiler that a refused call does not go on.
INLINE enum xom_status refuse(enum xom_status status) {
  __builtin_assume(status != XOM_OK);
  return status;
}

INLINE enum xom_status check_kind(const struct xom_key *key, unsigned kinds,
                                  const char *call) {
  return key && key->algorithm->kind & kinds ? XOM_OK
                                             : refuse(xom_bad_key(key, call));
}

INLINE enum xom_status check_pointer(const void *bytes, size_t len) {
  if (__builtin_expect(!bytes, 0) && len)
    return refuse(xom_fail(XOM_ERR_ARGUMENT,
                           "a null pointer is given for %zu bytes", len));
  return XOM_OK;
}

INLINE enum xom_status check_direction(enum xom_direction direction) {
  if (direction == XOM_ENCRYPT || direction == XOM_DECRYPT)
    return XOM_OK;
  return refuse(xom_fail(XOM_ERR_ARGUMENT, "%d is not a direction", direction));
}

INLINE enum xom_status check_range(enum xom_status error,
                                   const struct algorithm *algorithm,
                                   const char *what, struct range range,
                                   uint64_t len) {
  return in_range(range, len)
             ? XOM_OK
             : refuse(xom_bad_length(error, algorithm, what, range, len));
}

INLINE enum xom_status check_iv(const struct algorithm *algorithm,
                                const void *iv, size_t len) {
  TRY(check_range(XOM_ERR_IV_LENGTH, algorithm, "an IV", algorithm->iv_len,
                  len));
  return check_pointer(iv, len);
}

// `len` more bytes of a message that has `before` already.
INLINE enum xom_status check_input(const struct algorithm *algorithm,
                                   uint64_t before, const void *in,
                                   size_t len) {
  TRY(check_range(XOM_ERR_MESSAGE_LENGTH, algorithm, "a message",
                  algorithm->message_len,
                  before + len < len ? UINT64_MAX : before + len));
  return check_pointer(in, len);
}

INLINE enum xom_status check_text(const struct algorithm *algorithm,
                                  uint64_t before, const void *in,
                                  const void *out, size_t len) {
  TRY(check_input(algorithm, before, in, len));
  TRY(check_pointer(out, len));
  uintptr_t distance = (uintptr_t)in - (uintptr_t)out;
  if (distance && (distance < len || -distance < len))
    return refuse(
        xom_fail(XOM_ERR_ARGUMENT, "the input and output overlap in part"));
  return XOM_OK;
}

// Like xom_wipe, but inline: for small buffers of a fixed size.
INLINE void wipe(void *bytes, size_t len) {
  memset(bytes, 0, len);
  __asm__ volatile("" : : "r"(bytes) : "memory");
}

INLINE uint64_t run_job(const struct xom_key *key, uint64_t flags, void *job) {
  return xom_run(key->entry[flags & JOB_DECRYPT], job);
}

INLINE enum xom_status job_status(uint64_t result) {
  if (result == JOB_DONE)
    return XOM_OK;
  return result == JOB_BAD_CHECKPOINT ? XOM_ERR_CHECKPOINT : XOM_ERR_MISMATCH;
}

// The caller's tag, which is written or checked as `flags` say.
struct user_tag {
  uint64_t flags;
  void *out;
  const void *expected;
  size_t len;
};

INLINE enum xom_status check_tag(const struct algorithm *algorithm,
                                 struct user_tag tag) {
  bool writes = tag.flags & JOB_WRITE_TAG;
  struct range lens = {writes ? 1 : MIN_CHECKED_TAG_LEN, algorithm->tag_len};
  TRY(check_range(XOM_ERR_TAG_LENGTH, algorithm,
                  writes ? "a tag" : "a tag to check", lens, tag.len));
  return check_pointer(writes ? tag.out : tag.expected, tag.len);
}

// MAX_TAG_LEN bytes of 0xff, then as many zeros.
extern const uint8_t xom_tag_masks[2 * MAX_TAG_LEN];

// A stub handles only whole tags, and must not write over its input before a
// restart. So it gets `spare` in place of the caller's tag when need be.
INLINE struct job_tag begin_tag(struct user_tag tag, size_t whole_len,
                                uint8_t spare[MAX_TAG_LEN]) {
  if (tag.flags & JOB_WRITE_TAG)
    return (struct job_tag){
        .out = tag.len == whole_len && !XOM_RESTARTS ? tag.out : spare};
  const uint8_t *expected = tag.expected;
  if (tag.len != whole_len) {
    memset(spare, 0, MAX_TAG_LEN);
    expected = memcpy(spare, expected, tag.len);
  }
  return (struct job_tag){.expected = expected,
                          .mask = xom_tag_masks + MAX_TAG_LEN - tag.len};
}

INLINE enum xom_status end_tag(enum xom_status status, struct user_tag tag,
                               struct job_tag used,
                               uint8_t spare[MAX_TAG_LEN]) {
  if (tag.flags & JOB_WRITE_TAG && used.out == spare && status == XOM_OK) {
    memcpy(tag.out, spare, tag.len);
    wipe(spare, MAX_TAG_LEN);
  }
  return status;
}

#pragma GCC visibility pop

#endif

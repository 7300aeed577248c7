// SPDX-License-Identifier: MIT
// Reads and fills OSSL_PARAMs, whose own helpers are in libcrypto. Each
// function fails for a parameter of another type or too little room.

#ifndef PROVIDER_PARAMS_H
#define PROVIDER_PARAMS_H

#include <openssl/core.h>
#include <openssl/params.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Entries for the lists of what can be read and set.
#define PARAM(name, type) {name, OSSL_PARAM_##type, NULL, 0, 0}
#define PARAM_SIZE(name)                                                       \
  {name, OSSL_PARAM_UNSIGNED_INTEGER, NULL, sizeof(size_t), 0}
#define PARAM_END {NULL, 0, NULL, 0, 0}

// With a literal, this unrolls to a few comparisons: each message has some.
__attribute__((always_inline)) static inline bool param_is(const OSSL_PARAM *p,
                                                           const char *name) {
#pragma unroll
  for (size_t i = 0; i <= __builtin_strlen(name); i++)
    if (p->key[i] != name[i])
      return false;
  return true;
}

// The usual lengths of a nonce and a tag cost no call.
static inline void copy_short(void *to, const void *from, size_t len) {
  if (len == 12)
    memcpy(to, from, 12);
  else if (len == 16)
    memcpy(to, from, 16);
  else
    memcpy(to, from, len);
}

static inline bool param_is_integer(const OSSL_PARAM *p) {
  return (p->data_type == OSSL_PARAM_UNSIGNED_INTEGER ||
          p->data_type == OSSL_PARAM_INTEGER) &&
         (p->data_size == 4 || p->data_size == 8);
}

static inline bool param_get_size(const OSSL_PARAM *p, size_t *value) {
  if (!param_is_integer(p) || !p->data)
    return false;
  *value = p->data_size == 4 ? *(uint32_t *)p->data : *(uint64_t *)p->data;
  return p->data_type == OSSL_PARAM_UNSIGNED_INTEGER ||
         *value >> (8 * p->data_size - 1) == 0;
}

static inline bool param_put_size(OSSL_PARAM *p, uint32_t value) {
  if (!param_is_integer(p))
    return false;
  p->return_size = p->data_size;
  if (p->data && p->data_size == 4)
    *(uint32_t *)p->data = value;
  else if (p->data)
    *(uint64_t *)p->data = value;
  return true;
}

static inline bool param_has_bytes(const OSSL_PARAM *p) {
  return p->data_type == OSSL_PARAM_OCTET_STRING && p->data;
}

// `bytes` must outlive the call, as the caller may ask for a pointer.
static inline bool param_put_bytes(OSSL_PARAM *p, const void *bytes,
                                   size_t len) {
  p->return_size = len;
  if (!p->data)
    return true;
  if (p->data_type == OSSL_PARAM_OCTET_PTR)
    *(const void **)p->data = bytes;
  else if (p->data_type == OSSL_PARAM_OCTET_STRING && p->data_size >= len)
    copy_short(p->data, bytes, len);
  else
    return false;
  return true;
}

static inline bool param_put_text(OSSL_PARAM *p, const char *text) {
  if (p->data_type != OSSL_PARAM_UTF8_PTR)
    return false;
  p->return_size = strlen(text);
  if (p->data)
    *(const char **)p->data = text;
  return true;
}

#endif

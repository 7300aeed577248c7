// SPDX-License-Identifier: MIT

#ifndef XOM_CRYPTO_SHA256_PADDING_H
#define XOM_CRYPTO_SHA256_PADDING_H

#include <stdint.h>
#include <string.h>

enum { SHA256_BLOCK_LEN = 64, SHA256_DIGEST_LEN = 32 };

// Pads the last `len` bytes of a message of `total` bytes, and returns their
// new length. It may write the 64 bytes that follow them, and one block more
// than they fill.
static inline size_t sha256_pad(uint8_t *end_of_message, size_t len,
                                uint64_t total) {
  static const uint8_t padding[SHA256_BLOCK_LEN] = {0x80};
  size_t padded =
      (len + 8) / SHA256_BLOCK_LEN * SHA256_BLOCK_LEN + SHA256_BLOCK_LEN;
  uint64_t bits = __builtin_bswap64(8 * total);
  memcpy(end_of_message + len, padding, sizeof padding);
  memcpy(end_of_message + padded - sizeof bits, &bits, sizeof bits);
  return padded;
}

#endif

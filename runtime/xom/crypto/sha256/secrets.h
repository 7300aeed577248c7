// SPDX-License-Identifier: MIT
// What an HMAC stub has as immediates: the state after one block of the key
// mixed with each of three pads.

#ifndef XOM_CRYPTO_SHA256_SECRETS_H
#define XOM_CRYPTO_SHA256_SECRETS_H

// Byte offsets. The third is no part of HMAC: it keys the checkpoints.
enum { INNER = 0, OUTER = 32, SEALING = 64, HMAC_SECRETS_LEN = 96 };

#endif

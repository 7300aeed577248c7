// SPDX-License-Identifier: MIT
// SipHash-2-4 as a stub. It is ordinary C, but for XOM_STUB, xom_secret64 and
// xom_declassify.

#include <xom/stub.h>

static uint64_t rotate(uint64_t x, int bits) {
  return x << bits | x >> (64 - bits);
}

static void mix(uint64_t v[4], int rounds) {
  while (rounds--) {
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotate(v[1], 13) ^ v[0];
    v[3] = rotate(v[3], 16) ^ v[2];
    v[0] = rotate(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = rotate(v[1], 17) ^ v[2];
    v[3] = rotate(v[3], 21) ^ v[0];
    v[2] = rotate(v[2], 32);
  }
}

static void absorb(uint64_t v[4], uint64_t word) {
  v[3] ^= word;
  mix(v, 2);
  v[0] ^= word;
}

XOM_STUB(16) uint64_t siphash(const uint8_t *message, size_t size) {
  // Indexed only by constants, so it lives in registers.
  uint64_t v[4] = {xom_secret64(0) ^ 0x736f6d6570736575,
                   xom_secret64(8) ^ 0x646f72616e646f6d,
                   xom_secret64(0) ^ 0x6c7967656e657261,
                   xom_secret64(8) ^ 0x7465646279746573};
  uint64_t word, last = size << 56;
  for (; size >= 8; message += 8, size -= 8) {
    __builtin_memcpy(&word, message, 8);
    absorb(v, word);
  }
  while (size--)
    last |= (uint64_t)message[size] << 8 * size;
  absorb(v, last);
  v[2] ^= 0xff;
  mix(v, 4);
  // Without xom_declassify, returning this would be an error.
  return xom_declassify(v[0] ^ v[1] ^ v[2] ^ v[3]);
}

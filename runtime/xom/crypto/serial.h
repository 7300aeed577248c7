// SPDX-License-Identifier: MIT
// Serial numbers for sealed states: a random origin for each process, plus a
// count. A state is masked by a pad made from its number, so a repeat would
// leak, and a child of fork must not go on where its parent does.

#ifndef XOM_CRYPTO_SERIAL_H
#define XOM_CRYPTO_SERIAL_H

#include "algorithm.h"

#pragma GCC visibility push(hidden)

// A thread takes this many at once, to stay off the shared count's cache line.
enum { SERIAL_BATCH = 1 << 16 };

// Each word is zero until it is drawn, and again in a child.
extern _Atomic uint64_t *xom_serial_origin;
extern _Thread_local uint64_t xom_serial_count
    __attribute__((tls_model("initial-exec")));

// Draws the origin if need be, and gives this thread a new batch.
__attribute__((cold)) enum xom_status xom_renew_serials(void);

static inline uint64_t origin_word(int index) {
  return atomic_load_explicit(&xom_serial_origin[index], memory_order_acquire);
}

// A number that no other call returns, in this process or any other. Its first
// 12 bytes alone have that property.
static inline enum xom_status new_serial(uint8_t serial[16]) {
  if (xom_serial_count % SERIAL_BATCH == 0 || !origin_word(1))
    TRY(xom_renew_serials());
  // One store, which a stub's 16-byte load can take its value from.
  uint64_t __attribute__((vector_size(16))) words = {
      origin_word(0) + xom_serial_count++, origin_word(1)};
  memcpy(serial, &words, 16);
  return XOM_OK;
}

#pragma GCC visibility pop

#endif

// SPDX-License-Identifier: MIT
// Serial numbers for sealed states: a random origin for each process, plus a
// thread's number and its count. A state is masked by a pad made from its
// serial number, so a repeat would leak: neither a child of fork nor a signal
// handler may get one that is taken.

#ifndef XOM_CRYPTO_SERIAL_H
#define XOM_CRYPTO_SERIAL_H

#include "algorithm.h"

#pragma GCC visibility push(hidden)

// Each word is zero until it is drawn, and again in a child.
extern _Atomic uint64_t *xom_serial_origin;
// `number` is zero until the thread first needs one.
extern _Thread_local struct serial_thread {
  _Atomic uint64_t number, count;
} xom_serial_thread __attribute__((tls_model("initial-exec")));

// Draws the origin and numbers this thread, if that is still to do.
__attribute__((cold)) enum xom_status xom_prepare_serials(void);

static inline uint64_t next_count(void) {
#ifdef __x86_64__
  // One instruction is atomic to a handler, without the cost of a lock.
  uint64_t count = 1;
  __asm__("xaddq %0, %1" : "+r"(count), "+m"(xom_serial_thread.count));
  return count;
#else
  return atomic_fetch_add_explicit(&xom_serial_thread.count, 1,
                                   memory_order_relaxed);
#endif
}

static inline uint64_t origin_word(int index) {
  return atomic_load_explicit(&xom_serial_origin[index], memory_order_acquire);
}

// A number that no other call returns, in this process or any other. Its first
// 12 bytes alone have that property.
static inline enum xom_status new_serial(uint8_t serial[16]) {
  if (!xom_serial_thread.number || !origin_word(1))
    TRY(xom_prepare_serials());
  // One store, which a stub's 16-byte load can take its value from.
  uint64_t __attribute__((vector_size(16))) words = {
      origin_word(0) + next_count(), origin_word(1) + xom_serial_thread.number};
  memcpy(serial, &words, 16);
  return XOM_OK;
}

#pragma GCC visibility pop

#endif

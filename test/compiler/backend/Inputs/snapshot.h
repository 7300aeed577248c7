// SPDX-License-Identifier: MIT
// What a callee could learn: all of the registers, and the stack on both sides
// of its frame.
#ifndef TEST_SNAPSHOT_H
#define TEST_SNAPSHOT_H

#include <stdint.h>

enum { REGISTER_WORDS = 96, STACK_WORDS = 1024 };

// A search is given its word under this mask, so that it leaves no copy of its
// own behind.
#define MASK UINT64_C(0x5a5a5a5a5a5a5a5a)

extern uint64_t snapshot_words[REGISTER_WORDS + STACK_WORDS];

void take_snapshot(void);
// Zeroes the stack below the caller and the registers that a call may clobber.
void forget_everything(void);

static inline int snapshot_holds(uint64_t masked) {
  for (int i = 0; i < REGISTER_WORDS + STACK_WORDS; i++) {
    volatile uint64_t candidate = snapshot_words[i] ^ MASK;
    if (candidate == masked)
      return 1;
  }
  return 0;
}

#endif

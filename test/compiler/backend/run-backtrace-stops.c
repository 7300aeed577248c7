// SPDX-License-Identifier: MIT
// RUN: %{run-everywhere} %s -fasynchronous-unwind-tables -fsanitize=regvault-return
// RUN: %{run-everywhere} %s -fasynchronous-unwind-tables -DPROTECTED=0
//
// The C library's unwinder stops at the first protected frame, rather than
// following ciphertext.

#include <assert.h>
#include <execinfo.h>

#ifndef PROTECTED
#define PROTECTED 1
#endif

enum { DEPTH = 5 };

__attribute__((noinline)) static int frames_seen(int depth) {
  void *frames[4 * DEPTH];
  volatile int count =
      depth ? frames_seen(depth - 1) : backtrace(frames, 4 * DEPTH);
  return count;
}

int main(void) {
  int count = frames_seen(DEPTH);
  assert(PROTECTED ? count == 1 : count > DEPTH);
}

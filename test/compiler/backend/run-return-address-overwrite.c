// SPDX-License-Identifier: MIT
// RUN: %{run-everywhere} %s -fno-omit-frame-pointer -fsanitize=regvault-return
// RUN: %{run-everywhere} %s -fno-omit-frame-pointer -DPROTECTED=0
//
// The saved return address is not the plain one, and writing a function's
// address over it does not lead there.

#include <assert.h>
#include <signal.h>
#include <unistd.h>

#ifndef PROTECTED
#define PROTECTED 1
#endif

#ifdef __riscv
#define RETURN_SLOT (-1)
#else
#define RETURN_SLOT 1
#endif

static volatile int overwritten;

static void hijacked(void) { _exit(PROTECTED); }

static void crashed(int signal) { _exit(!PROTECTED || !overwritten); }

__attribute__((noinline)) static void victim(void) {
  void *volatile *slot = (void **)__builtin_frame_address(0) + RETURN_SLOT;
  assert((*slot != __builtin_return_address(0)) == PROTECTED);
  *slot = hijacked;
  overwritten = getpid() != 0;
}

int main(void) {
  signal(SIGSEGV, crashed);
  signal(SIGBUS, crashed);
  victim();
  return 2;
}

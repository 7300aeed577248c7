// SPDX-License-Identifier: MIT
// RUN: %{run-everywhere} %s -Xclang -pg -fno-omit-frame-pointer -fsanitize=regvault-return
//
// With -pg, the hook is given the plain address of the call site.

#include <assert.h>
#include <stdint.h>

static volatile uintptr_t last_call_site;

__attribute__((no_instrument_function)) void _mcount(uintptr_t call_site) {
  last_call_site = call_site;
}

__attribute__((noinline)) static void profiled(void) { __asm__ volatile(""); }

int main(void) {
  profiled();
  assert(last_call_site - (uintptr_t)main < 256);
}

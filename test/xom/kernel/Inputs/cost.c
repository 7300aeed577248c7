// SPDX-License-Identifier: MIT
// For `bench/run provider`, in a guest whose clock counts instructions: prints
// the enforcement, the length of a short call, and that of one with a fault.

#include "victim.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// A round has many calls, since the clock ticks every 100 instructions.
enum { ROUNDS = 10, CALLS = 100 };

static long now(void) {
  struct timespec time;
  // QEMU's KVM guests start with the user-mode clock turned off.
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

// The least of several rounds, since a timer may fall in any.
static long shortest_call(const uint64_t *in, size_t stride) {
  long best = INT64_MAX;
  uint64_t out;
  for (int round = 0; round < ROUNDS; round++) {
    long start = now();
    for (int call = 0; call < CALLS; call++, in += stride)
      xom_stub_call(&stub, (uintptr_t)in, (uintptr_t)&out, 1, 0, 0, 0);
    long length = (now() - start) / CALLS;
    best = length < best ? length : best;
  }
  return best;
}

int main(void) {
  start_as_init();
  make_stub();
  uint64_t *untouched = mmap(NULL, ROUNDS * CALLS * PAGE, PROT_READ,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  long faulting = shortest_call(untouched, WORDS);
  long plain = shortest_call(untouched, 0);
  printf("cost: %s: %ld %ld\n", xom_enforcement_name(xom_probe()), plain,
         faulting);
}

// SPDX-License-Identifier: MIT
// For `bench/run provider`, in a guest whose clock counts instructions: prints
// the enforcement, the length of a short call, and that of one with a fault.

#include "victim.h"

#include <stdio.h>
#include <sys/mman.h>
#include <time.h>

enum { ROUNDS = 20 };

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

// The least of several rounds, since a timer may fall in any.
static long shortest_call(const uint64_t *in, size_t stride, bool calls) {
  long best = INT64_MAX;
  uint64_t out;
  for (int round = 0; round < ROUNDS; round++, in += stride) {
    long start = now();
    if (calls)
      xom_stub_call(&stub, (uintptr_t)in, (uintptr_t)&out, 1, 0, 0, 0);
    long length = now() - start;
    best = length < best ? length : best;
  }
  return best;
}

int main(void) {
  start_as_init();
  make_stub();
  uint64_t *untouched =
      mmap(NULL, ROUNDS * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  long nothing = shortest_call(NULL, 0, false);
  long faulting = shortest_call(untouched, WORDS, true) - nothing;
  long plain = shortest_call(untouched, 0, true) - nothing;
  printf("cost: %s: %ld %ld\n", xom_enforcement_name(xom_probe()), plain,
         faulting);
}

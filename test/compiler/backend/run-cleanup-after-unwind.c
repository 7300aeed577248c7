// SPDX-License-Identifier: MIT
// RUN: %{run-everywhere} %s -fexceptions -fsanitize=regvault-data,regvault-spill
//
// A secret that waits out a call in its slot is back in its register when the
// call unwinds to a landing pad.

#include <assert.h>
#include <pthread.h>
#include <regvault.h>

static volatile struct {
  long value __rand__;
} vault;
static volatile long cleaned;

static void clean(long *secret) { cleaned = *secret; }

__attribute__((noinline)) static void maybe_exit(void *really) {
  if (really)
    pthread_exit(0);
}

static void *thread(void *really) {
  __attribute__((cleanup(clean))) long secret = vault.value + 1;
  maybe_exit(really);
  secret += 100;
  return 0;
}

int main(void) {
  vault.value = 41;
  pthread_t id;
  assert(pthread_create(&id, 0, thread, &id) == 0 && pthread_join(id, 0) == 0);
  assert(cleaned == 42);
}

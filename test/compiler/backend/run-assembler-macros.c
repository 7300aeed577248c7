// SPDX-License-Identifier: MIT
// DEFINE: %{run} = env LEVELS=-O2 %{run-everywhere} %s %S/Inputs/macro-users.S
// RUN: %{run} -fsanitize=regvault-fnptr
// RUN: %{run} -fsanitize=regvault-fnptr,regvault-fnptr-address
// RUN: %{run} -fsanitize=regvault-return -DENCRYPTED=0
//
// Assembly reads the function pointers that C stores, in each stored form, and
// its chain brings values back or traps.

#include <assert.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef ENCRYPTED
#define ENCRYPTED 1
#endif

struct object {
  long id;
  int (*callback)(int);
};

uintptr_t load_callback(const struct object *object);
uintptr_t load_raw_callback(const struct object *object);
void seal_pair(uint64_t frame[3], uint64_t first, uint64_t second);
uint64_t open_difference(const uint64_t frame[3]);

static int twice(int x) { return 2 * x; }

static int child_survives_opening(const uint64_t frame[3]) {
  if (fork() == 0) {
    close(STDERR_FILENO);
    open_difference(frame);
    _exit(0);
  }
  int status;
  wait(&status);
  return status == 0;
}

int main(void) {
  struct object object = {1, twice}, empty = {2, 0};
  assert(load_callback(&object) == (uintptr_t)twice);
  assert((load_raw_callback(&object) != (uintptr_t)twice) == ENCRYPTED);
  assert(load_callback(&empty) == 0);

  uint64_t frame[3];
  seal_pair(frame, 50, 8);
  assert(frame[0] != 50 && frame[1] != 8 && open_difference(frame) == 42);
  assert(child_survives_opening(frame));
  for (int i = 0; i < 3; i++) {
    frame[i] ^= 1;
    assert(!child_survives_opening(frame));
    frame[i] ^= 1;
  }
}

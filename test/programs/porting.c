// SPDX-License-Identifier: MIT
// The run-time hazards of docs/porting.md: each is real, and its remedy works.
//
// DEFINE: %{compile} = %{riscv64} -fsanitize=regvault -O2 %s -o %t
// DEFINE: %{hazard} = %{compile} -DCASE
// DEFINE: %{fails} = not --crash regvault run %t
// DEFINE: %{remedied} = -DREMEDY && regvault run %t
//
// RUN: %{hazard}=1 && %{fails} && %{hazard}=1 %{remedied}
// RUN: %{hazard}=2 && %{fails} && %{hazard}=2 %{remedied}
// RUN: %{hazard}=3 && %{fails} && %{hazard}=3 %{remedied}
// RUN: %{hazard}=4 && %{fails} && %{hazard}=4 %{remedied}

#include <regvault.h>
#include <stdlib.h>
#include <string.h>

enum { CONTAINER = 1, ALLOCATOR, LOST_TYPE, OVERLAY };

#ifndef CASE
#define CASE CONTAINER
#endif
#ifdef REMEDY
#define IF_REMEDY(code) code
#else
#define IF_REMEDY(code)
#endif
#define OPAQUE __attribute__((noinline, optnone))

struct user {
  unsigned uid __rand__;
};

struct ops {
  int (*open)(void) IF_REMEDY(__regvault_plain);
};

static int succeed(void) { return 0; }

static OPAQUE void move(void *to, const void *from, size_t size) {
  memcpy(to, from, size);
}

static OPAQUE void *zeroed(size_t size) { return calloc(1, size); }

int main(void) {
  struct user *user = zeroed(sizeof *user), original = {7};
  struct ops ops;
  void *address = succeed;
  volatile union {
    struct ops ops;
    void *address;
  } overlay = {.address = address};

  switch (CASE) {
  case CONTAINER:
    move(user, &original, sizeof *user);
    IF_REMEDY(regvault_rekey(user, &original, 1));
    return user->uid != 7;
  case ALLOCATOR:
    IF_REMEDY(memset(user, 0, sizeof *user));
    return user->uid;
  case LOST_TYPE:
    move(&ops, &address, sizeof ops);
    return ops.open();
  default: // OVERLAY
    return overlay.ops.open();
  }
}

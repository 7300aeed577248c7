// Each corruption goes unnoticed in a plain build. In a hardened one the next
// read kills the process, with a message.
// RUN: %{run-hardened} %s
// RUN: %{run-hardened} %s -DCONTROL -fno-sanitize=regvault
// SPDX-License-Identifier: MIT
#include "../Inputs/expect.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct cred {
  unsigned uid __rand__;
  unsigned long caps __rand__;
};
struct other {
  unsigned count __rand__;
};

static struct cred user = {1000, 1}, root = {0, ~0UL};
#define WORD(object, field) STORED(&(object), offsetof(struct cred, field))

static void zero(void) { WORD(user, uid) = 0; }
static void flip_a_bit(void) { WORD(user, uid) ^= 1UL << 3; }
static void flip_the_last_bit(void) {
  STORED(&user, sizeof user - 8) ^= 1UL << 63;
}
static void take_another_ciphertext(void) { WORD(user, uid) = WORD(root, uid); }
static void move_as_bytes(void) {
  memcpy(opaque(&user), opaque(&root), sizeof user);
}
static void reuse_for_another_type(void) {
  ((struct other *)opaque(&user))->count = 0;
}

static void mix_halves_from_two_times(void) {
  uint64_t earlier = WORD(user, caps);
  user.caps = ~0UL;
  WORD(user, caps) = earlier;
}

static void expect_outcome(void (*corrupt)(void)) {
  int ends[2], status;
  char message[200] = {0};
  EXPECT(pipe(ends) == 0);
  if (fork() == 0) {
    dup2(ends[1], STDERR_FILENO);
    corrupt();
    volatile unsigned long read = OPAQUE(&user)->uid + user.caps;
    _exit(0);
  }
  wait(&status);
  close(ends[1]);
  EXPECT(read(ends[0], message, sizeof message - 1) >= 0);
  if (!IS_CONTROL) {
    EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGILL);
    EXPECT(strstr(message, "regvault: integrity check failed at 0x"));
  } else {
    EXPECT(status == 0);
  }
}

int main(void) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  EXPECT(OPAQUE(&user)->uid == 1000 && OPAQUE(&root)->caps == ~0UL);
  expect_outcome(zero);
  expect_outcome(flip_a_bit);
  expect_outcome(flip_the_last_bit);
  expect_outcome(take_another_ciphertext);
  expect_outcome(move_as_bytes);
  expect_outcome(reuse_for_another_type);
  expect_outcome(mix_halves_from_two_times);
}

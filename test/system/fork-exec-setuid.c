// SPDX-License-Identifier: MIT
// Every round makes new thread keys and copies credentials three times. Two
// workers share the rounds, so that both harts are busy.
//
// RUN: rm -rf %t && mkdir %t && %{cc} -O2 -static %s -o %t/rounds
// RUN: %{boot} --add %t/rounds -- /rounds | FileCheck %s
// CHECK: 5000 rounds

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 2, ROUNDS_EACH = 2500, FIRST_UID = 1000 };

static int child_succeeded(void) {
  int status;
  return wait(&status) > 0 && status == 0;
}

static int work(const char *self, int first_uid) {
  for (int uid = first_uid; uid < first_uid + ROUNDS_EACH; uid++) {
    if (fork() == 0) {
      char expected[16];
      snprintf(expected, sizeof expected, "%d", uid);
      if (setuid(uid) == 0)
        execl(self, self, expected, NULL);
      _exit(1);
    }
    if (!child_succeeded()) {
      fprintf(stderr, "the round of uid %d failed\n", uid);
      return 1;
    }
  }
  return 0;
}

static int check_identity(uid_t expected) {
  int root_is_denied = setuid(0) == -1 && errno == EPERM;
  return getuid() == expected && geteuid() == expected && root_is_denied;
}

int main(int argc, char **argv) {
  if (argc == 2)
    return !check_identity(strtoul(argv[1], NULL, 10));

  for (int i = 0; i < WORKERS; i++)
    if (fork() == 0)
      return work(argv[0], FIRST_UID + (i * ROUNDS_EACH));
  int rounds = 0;
  for (int i = 0; i < WORKERS; i++)
    rounds += child_succeeded() ? ROUNDS_EACH : 0;
  printf("%d rounds\n", rounds);
  return 0;
}

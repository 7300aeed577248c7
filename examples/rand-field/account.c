// SPDX-License-Identifier: MIT
//
// An overflow of `name` runs into `uid`. In a plain build it makes the user
// root; in a hardened one the next read of `uid` stops the program.
//
//   build/bin/clang --target=riscv64-linux-gnu -fsanitize=regvault -static \
//       examples/rand-field/account.c -o account
//   build/bin/regvault run ./account alice
//   build/bin/regvault run ./account mallory1

#include <regvault.h>
#include <stdio.h>
#include <string.h>

struct account {
  char name[8];
  unsigned uid __rand__;
};

static struct account account = {.uid = 200};

int main(int argc, char **argv) {
  if (argc != 2 || strlen(argv[1]) > sizeof account.name) {
    fprintf(stderr, "usage: account NAME, of at most 8 characters\n");
    return 2;
  }
  // The bug: eight characters leave no room for the final zero byte.
  strcpy(account.name, argv[1]);
  printf("%.8s has uid %u\n", account.name, account.uid);
  return 0;
}

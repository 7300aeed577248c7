// SPDX-License-Identifier: MIT
// Preloaded, this leaves a program without enforcement on any x86-64 machine.

#include <sys/syscall.h>
#include <unistd.h>

__attribute__((constructor)) static void take_every_protection_key(void) {
  while (syscall(SYS_pkey_alloc, 0L, 0L) >= 0)
    continue;
}

// SPDX-License-Identifier: MIT

#include "descriptor.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

// The mark is a file position that no other file has: it is the cheapest thing
// to ask the kernel for, and pwrite leaves it alone.
static off_t mark(const struct xom_descriptor *descriptor) {
  return (off_t)((uintptr_t)descriptor << 8 >> 8 | (uint64_t)0x58 << 56);
}

int xom_reopen(int number, int access) {
  char path[48];
  snprintf(path, sizeof path, "/proc/thread-self/fd/%d", number);
  return open(path, access | O_CLOEXEC);
}

bool xom_descriptor_adopt(struct xom_descriptor *descriptor, int number) {
  if (number >= 0 && number <= STDERR_FILENO) {
    // A daemon is about to put something else there.
    int moved = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(number);
    number = moved;
  }
  if (number < 0)
    return false;
  if (lseek(number, mark(descriptor), SEEK_SET) < 0) {
    close(number);
    return false;
  }
  descriptor->number = number;
  return true;
}

bool xom_descriptor_is_ours(const struct xom_descriptor *descriptor) {
  return descriptor->number != 0 &&
         lseek(descriptor->number, 0, SEEK_CUR) == mark(descriptor);
}

void xom_descriptor_close(struct xom_descriptor *descriptor) {
  if (xom_descriptor_is_ours(descriptor))
    close(descriptor->number);
  descriptor->number = 0;
}

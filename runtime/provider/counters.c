// SPDX-License-Identifier: MIT

#include "counters.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct counters unused = {.format = "RVCNT 1"};

static const char *map_counters(int file, struct counters **counters) {
  // One more byte than is right, to notice a longer file.
  char found[sizeof unused + 1];
  ssize_t size = pread(file, found, sizeof found, 0);
  if (size < 0 ||
      (size == 0 && write(file, &unused, sizeof unused) != sizeof unused))
    return strerror(errno);
  if (size > 0 && (size != sizeof unused ||
                   memcmp(found, unused.format, sizeof unused.format) != 0))
    return "the file holds something else";
  void *mapping =
      mmap(NULL, sizeof unused, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED)
    return strerror(errno);
  *counters = mapping;
  return NULL;
}

const char *counters_open(const char *path, struct counters **counters) {
  int file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (file < 0)
    return strerror(errno);
  const char *problem =
      flock(file, LOCK_EX) ? strerror(errno) : map_counters(file, counters);
  // The mapping would keep the lock.
  flock(file, LOCK_UN);
  close(file);
  return problem;
}

void counters_close(struct counters *counters) {
  if (counters)
    munmap(counters, sizeof *counters);
}

void counters_describe(const struct counters *counters, char *text,
                       size_t size) {
  snprintf(text, size,
           "; keys: %" PRIu64 "; cipher bytes: %" PRIu64
           "; MAC bytes: %" PRIu64,
           counters->counts[COUNT_KEYS], counters->counts[COUNT_CIPHER_BYTES],
           counters->counts[COUNT_MAC_BYTES]);
}

// SPDX-License-Identifier: MIT
// Shows from outside a program that it uses the provider. The counts are in a
// shared file, so they cover every process that has the same configuration.

#ifndef PROVIDER_COUNTERS_H
#define PROVIDER_COUNTERS_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum counter { COUNT_KEYS, COUNT_CIPHER_BYTES, COUNT_MAC_BYTES, COUNTER_KINDS };

struct counters {
  char format[8]; // a name and a version
  _Atomic uint64_t counts[COUNTER_KINDS];
};

// Creates the file if it is missing. Returns null, or what is wrong.
const char *counters_open(const char *path, struct counters **counters);
void counters_close(struct counters *counters);
void counters_describe(const struct counters *counters, char *text,
                       size_t size);

static inline void counters_add(struct counters *counters, enum counter kind,
                                uint64_t amount) {
  if (counters)
    atomic_fetch_add_explicit(&counters->counts[kind], amount,
                              memory_order_relaxed);
}

#endif

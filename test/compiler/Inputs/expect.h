// SPDX-License-Identifier: MIT
#include <regvault.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                      \
  do {                                                                         \
    if (!(condition)) {                                                        \
      printf("line %d: %s\n", __LINE__, #condition);                           \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

// A control is built with the protection off, and expects the opposite.
#ifdef CONTROL
#define IS_CONTROL 1
#else
#define IS_CONTROL 0
#endif

#define NOINLINE __attribute__((noinline))

// Returns its argument, which the optimiser then knows nothing about.
static inline void *opaque(const volatile void *pointer) {
  __asm__ volatile("" : "+r"(pointer) : : "memory");
  return (void *)pointer;
}

#define OPAQUE(pointer) ((__typeof__(&*(pointer)))opaque(pointer))

// The word that memory really holds at an offset into an object.
#define STORED(object, offset)                                                 \
  (*(volatile uint64_t *)opaque((const char *)(object) + (offset)))

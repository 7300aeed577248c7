// SPDX-License-Identifier: MIT
// The one assertion of the hardware tests, hosted or on bare metal.
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <stdint.h>

#ifndef BARE_METAL
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check_failed(const char *what, uint64_t actual,
                                uint64_t expected) {
  printf("%s is %" PRIx64 ", not %" PRIx64 "\n", what, actual, expected);
  exit(EXIT_FAILURE);
}
#else
_Noreturn void check_failed(const char *what, uint64_t actual,
                            uint64_t expected);
#endif

static inline void check_equal(const char *what, uint64_t actual,
                               uint64_t expected) {
  if (actual != expected)
    check_failed(what, actual, expected);
}

#define TEXT_OF(x) #x
#define EXPANDED_TEXT_OF(x) TEXT_OF(x)
#define CHECK_EQUAL(actual, expected)                                          \
  check_equal(__FILE__ ":" EXPANDED_TEXT_OF(__LINE__) ": " #actual,            \
              (uint64_t)(actual), (uint64_t)(expected))

#endif

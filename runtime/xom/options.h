// SPDX-License-Identifier: MIT

#ifndef XOM_OPTIONS_H
#define XOM_OPTIONS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <xom.h>

extern __attribute__((visibility("hidden"))) atomic_uint xom_options;

static inline bool xom_option(enum xom_option option) {
  return atomic_load_explicit(&xom_options, memory_order_relaxed) & option;
}

#endif

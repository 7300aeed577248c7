// SPDX-License-Identifier: MIT
// What the stand-ins for the coverage and sanitizer runtimes have seen.
#ifndef TEST_INSTRUMENTATION_HOOKS_H
#define TEST_INSTRUMENTATION_HOOKS_H

extern volatile struct hooks {
  void (*write_counters)(void);
  void (*reset_counters)(void);
  unsigned long arcs_taken, overflows, globals, accesses;
} hooks;

#endif

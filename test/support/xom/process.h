// SPDX-License-Identifier: MIT
// What a test asks about its own process.

#ifndef TEST_PROCESS_H
#define TEST_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct mappings {
  FILE *file;
  char *start, *end;
  char rights[5];
  bool is_stubs;
};

void read_mappings(struct mappings *all);
bool next_mapping(struct mappings *all);
// Of the executable mappings.
size_t stub_mapping_bytes(void);
// The start of the first write-only mapping of stubs, or null.
char *find_window(void);

// Whether stubs come from /dev/xom.
bool has_driver(void);

bool load_faults(const void *address);
// Runs the code with zero for its argument.
bool call_faults(const void *address);

// SLOWDOWN from the environment: an emulated CPU gets that much less to do.
unsigned slowdown(void);

// Sends this process SIGALRM every 50 microseconds, times the slowdown.
void start_storm(void (*handler)(int, siginfo_t *, void *), int flags);
void stop_storm(void);
// For a handler: whether it interrupted a stub older than the storm,
// or the call of one that the kernel has just cleared.
bool interrupted_stub(const void *context);
uintptr_t interrupted_stack(const void *context);

#endif

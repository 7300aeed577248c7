// SPDX-License-Identifier: MIT
// A program with a dummy key in a stub, which helps those who look for it.

#ifndef VICTIM_H
#define VICTIM_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <xom.h>

enum { PAGE = 4096, WORDS = PAGE / 8 };

extern struct xom_stub stub;

// Ends the program with the cause.
void require(bool holds, const char *what);

// In a guest's first process: mounts what libxom needs, and powers off at exit.
void start_as_init(void);

// The key is new for each attempt, and only its complement stays in memory.
void make_stub(void);
uint64_t inverted_key_word(int index);
bool is_key_word(uint64_t word);
// Whether these bytes are the stub's code, key and all.
bool is_the_code(const void *bytes);
size_t code_size(void);
// Calls the stub, and requires the right result.
void use_stub(const uint64_t *in, uint64_t *out, size_t count);

void on_signal(int number, void (*handler)(int, siginfo_t *, void *));
// Whether a signal's frame holds part of the key.
bool frame_has_key(const void *context);
uintptr_t *frame_pc(void *context);

// A request to the test's kernel module. Returns its result, or -errno.
long ask_kernel(int request, const void *address, uint64_t value);

// Each returns whether it learned the key.
bool by_interrupts(void), by_faults(void);

// Runs each in a process of its own, and prints "NAME: learned" or "kept".
struct attempt {
  const char *name;
  bool (*learns_key)(void);
};
void run_attempts(const struct attempt *attempts, size_t count);

#endif

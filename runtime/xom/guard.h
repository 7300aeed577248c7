// SPDX-License-Identifier: MIT
// The way into a stub. A signal saves the stub's registers on a stack, so each
// call either notices signals and scrubs after them, or blocks them.
//
// The kernel clears a thread's rseq_cs when it delivers a signal or preempts
// the thread. A call leaves a pointer there, and looks for it afterwards.

#ifndef XOM_GUARD_H
#define XOM_GUARD_H

#include "arch.h"

#include <linux/rseq.h>
#include <stdbool.h>
#include <xom/call.h>

#pragma GCC visibility push(hidden)

struct xom_thread {
  // The part of the stack that may be scrubbed. It is empty before the
  // thread's first call, and for a thread that must block signals.
  uintptr_t stack_low, stack_size;
  volatile uint64_t *rseq_cs;
  bool prepared;
};

extern _Thread_local struct xom_thread xom_thread
    __attribute__((tls_model("initial-exec")));
// A critical section with no instructions in it.
extern const struct rseq_cs xom_empty_section;

// The signal mask to restore. A real mask never has SIGKILL's bit.
typedef uint64_t xom_guard;
#define XOM_WATCHING (~(xom_guard)0)

// Has the thread's next call find out again how it is to be guarded.
void xom_reset_thread(void);
xom_guard xom_enter_slowly(void);
void xom_unblock_signals(xom_guard mask);
void xom_scrub(void);

static inline __attribute__((always_inline)) uintptr_t xom_stack_pointer(void) {
  uintptr_t sp;
#ifdef __x86_64__
  __asm__ volatile("mov %%rsp, %0" : "=r"(sp));
#elif defined(__aarch64__)
  __asm__ volatile("mov %0, sp" : "=r"(sp));
#else
  __asm__ volatile("mv %0, sp" : "=r"(sp));
#endif
  return sp;
}

static inline __attribute__((always_inline)) bool xom_can_watch(void) {
  return xom_stack_pointer() - xom_thread.stack_low < xom_thread.stack_size;
}

static inline __attribute__((always_inline)) xom_guard xom_watch(void) {
  *xom_thread.rseq_cs = (uintptr_t)&xom_empty_section;
  __asm__ volatile("" ::: "memory");
  return XOM_WATCHING;
}

// Secrets may be in registers between these two, which one function calls.
// The pair does not nest, and no system call belongs inside it.
static inline __attribute__((always_inline)) xom_guard xom_enter(void) {
#ifdef __aarch64__
  // Another thread may have written the stub.
  __asm__ volatile("isb");
#endif
  return __builtin_expect(xom_can_watch(), 1) ? xom_watch()
                                              : xom_enter_slowly();
}

static inline __attribute__((always_inline)) void xom_leave(xom_guard guard) {
  __asm__ volatile("" ::: "memory");
  if (__builtin_expect(guard != XOM_WATCHING, 0)) {
    xom_unblock_signals(guard);
    return;
  }
  uint64_t section = *xom_thread.rseq_cs;
  // If this is a handler, the call that it interrupted must not find it set.
  *xom_thread.rseq_cs = 0;
  if (__builtin_expect(section != (uintptr_t)&xom_empty_section, 0)) {
    // First the place where xom_scrub's own frame will be.
    xom_wipe_stack(512, xom_thread.stack_low);
    xom_scrub();
  }
}

// A guarded call of a stub that takes one pointer.
static inline __attribute__((always_inline)) uint64_t xom_run(const void *entry,
                                                              void *job) {
  xom_guard guard = xom_enter();
  uint64_t result = xom_call(entry, (uintptr_t)job, 0, 0, 0, 0, 0);
  xom_leave(guard);
  return result;
}

#pragma GCC visibility pop

#endif

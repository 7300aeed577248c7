// SPDX-License-Identifier: MIT
// The slow paths of guard.h.

#include <sys/rseq.h>

#include "guard.h"
#include "options.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

// Room for signal frames and for the handlers that run below them.
enum { SCRUB_DEPTH = 64 << 10 };
// An unlimited stack is reported as reaching the heap, which then grows into
// it.
enum { MAX_STACK_SIZE = 64 << 20 };

#ifndef RSEQ_SIG
// The C library registers no rseq area on RISC-V. Its successors use this
// value.
#define RSEQ_SIG 0xf1401073
#define REGISTER_RSEQ
#endif

_Thread_local struct xom_thread xom_thread;

// The kernel looks for the signature just before the abort address.
static const uint32_t signature[2] = {RSEQ_SIG};
const struct rseq_cs xom_empty_section = {.abort_ip = (uintptr_t)&signature[1]};

static struct rseq *find_rseq(void) {
  if (__rseq_size != 0) {
    struct rseq *area =
        (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);
    return (int32_t)area->cpu_id >= 0 ? area : NULL;
  }
#ifdef REGISTER_RSEQ
  static _Thread_local struct rseq own
      __attribute__((tls_model("initial-exec")));
  if (syscall(SYS_rseq, &own, sizeof own, 0, RSEQ_SIG) == 0 || errno == EBUSY)
    return &own;
#endif
  return NULL;
}

static void prepare_thread(void) {
  xom_thread.prepared = true;
  struct rseq *area = xom_option(XOM_BLOCK_SIGNALS) ? NULL : find_rseq();
  pthread_attr_t attributes;
  if (!area || pthread_getattr_np(pthread_self(), &attributes) != 0)
    return;
  void *low;
  size_t size;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  xom_thread.rseq_cs = (volatile uint64_t *)&area->rseq_cs;
  xom_thread.stack_size = size < MAX_STACK_SIZE ? size : MAX_STACK_SIZE;
  xom_thread.stack_low = (uintptr_t)low + size - xom_thread.stack_size;
}

// The C library's own call would leave its internal signals unblocked.
static xom_guard set_mask(xom_guard mask) {
  xom_guard old = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &old, sizeof mask);
  return old;
}

xom_guard xom_enter_slowly(void) {
  xom_guard old = set_mask(~(xom_guard)0);
  if (xom_thread.prepared)
    return old;
  int saved_errno = errno;
  prepare_thread();
  errno = saved_errno;
  if (!xom_can_watch())
    return old;
  // The first call is like the rest: a fault in it reaches its handler.
  set_mask(old);
  return xom_watch();
}

void xom_unblock_signals(xom_guard mask) { set_mask(mask); }

void xom_reset_thread(void) {
  xom_thread.stack_size = 0;
  xom_thread.prepared = false;
  xom_leave(xom_enter());
}

// Each signal frame has a null uc_link, then the alternate stack's description.
// Without one, the program may be using that memory for something else.
__attribute__((no_sanitize("address", "thread"))) static bool
holds_frame(const stack_t *stack, uintptr_t low, uintptr_t high) {
  enum { SEEN = offsetof(ucontext_t, uc_stack) + sizeof(stack_t) };
  for (uintptr_t at = (high - SEEN) & -8; at >= low; at -= 8) {
    const ucontext_t *context = (const ucontext_t *)at;
    if (context->uc_stack.ss_sp == stack->ss_sp &&
        context->uc_stack.ss_size == stack->ss_size && !context->uc_link)
      return true;
  }
  return false;
}

__attribute__((noinline)) static void scrub_alternate(const stack_t *stack) {
  size_t size = stack->ss_size < SCRUB_DEPTH ? stack->ss_size : SCRUB_DEPTH;
  uintptr_t high = (uintptr_t)stack->ss_sp + stack->ss_size;
  if (holds_frame(stack, high - size, high))
    xom_wipe((void *)(high - size), size);
}

void xom_scrub(void) {
  stack_t alternate = {.ss_flags = SS_DISABLE};
  syscall(SYS_sigaltstack, NULL, &alternate);
  uintptr_t limit = xom_thread.stack_low;
  if (alternate.ss_flags & SS_ONSTACK)
    // A handler is calling, on an array within the thread's stack.
    limit = (uintptr_t)alternate.ss_sp;
  else if (!(alternate.ss_flags & SS_DISABLE))
    scrub_alternate(&alternate);
  xom_wipe_stack(SCRUB_DEPTH, limit);
}

// SPDX-License-Identifier: MIT
// What a signal leaves behind. Each case has a control that calls the stub
// directly, and must find the key.

#include "cases.h"
#include "derive.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <xom/call.h>

enum { ROUNDS = 200000, HITS = 20, STACK_SIZE = 128 << 10 };

static struct xom_stub key, other_key;
static bool guarded, on_own_stack;
// TSan holds a signal back until the next atomic operation.
static atomic_int hits;
static void (*in_handler)(const void *context);

static void on_alarm(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  if (!interrupted_stub(context))
    return;
  if (in_handler)
    in_handler(context);
  // A later frame, with no key in it, would cover this one.
  if (++hits == HITS)
    signal(SIGALRM, SIG_IGN);
}

static void call_until_hit(void) {
  for (hits = 0; hits < HITS;)
    guarded ? hold_key(&key, ROUNDS)
            : xom_call(key.entry, ROUNDS, 0, 0, 0, 0, 0);
}

// The scanner's own frames must not cover what it looks for.
__attribute__((noinline)) static void deep_down(void (*work)(void)) {
  char gap[16 << 10];
  __asm__ volatile("" ::"r"(gap) : "memory");
  work();
  __asm__ volatile("" ::"r"(gap) : "memory");
}

static void (*scenario)(void);

static void run_and_scan(void) {
  key = make_key(1);
  other_key = make_key(2);
  watch_key(1);
  deep_down(scenario);
  stop_storm();
  CHECK_EQUAL(scan_memory(false), !guarded);
}

static void check_with_control(unsigned options, void (*work)(void)) {
  CHECK_EQUAL(xom_init(options | XOM_ALLOW_UNENFORCED), XOM_OK);
  scenario = work;
  finish(spawn(run_and_scan));
  guarded = true;
  run_and_scan();
}

static void storm(void) {
  start_storm(on_alarm, 0);
  call_until_hit();
}

CASE(signals, frames_are_scrubbed) { check_with_control(0, storm); }

static void use_alternate_stack(void *memory) {
  CHECK_EQUAL(
      sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = STACK_SIZE}, NULL), 0);
}

static void storm_on_alternate_stack(void) {
  use_alternate_stack(malloc(STACK_SIZE));
  start_storm(on_alarm, SA_ONSTACK);
  call_until_hit();
}

CASE(signals, frames_on_the_alternate_stack) {
  check_with_control(0, storm_on_alternate_stack);
}

// Stands for any way in which a handler saves the interrupted registers.
static void spill_far_down(const void *context) {
  char frame[48 << 10];
  for (size_t i = 0; i < sizeof(mcontext_t); i++)
    ((volatile char *)frame)[i] =
        ((const char *)&((const ucontext_t *)context)->uc_mcontext)[i];
}

CASE(signals, a_handler_that_spills) {
  in_handler = spill_far_down;
  check_with_control(0, storm);
}

static void do_nothing(int number) { (void)number; }

static void nest(const void *context) {
  (void)context;
  raise(SIGUSR1);
  check_key(&other_key, 2);
}

CASE(signals, a_handler_that_nests_and_calls_a_stub) {
  use_alternate_stack(malloc(STACK_SIZE));
  sigaction(
      SIGUSR1,
      &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_ONSTACK},
      NULL);
  in_handler = nest;
  check_with_control(0, storm);
}

// Signals are blocked on a stack of unknown size, so there may be no hit.
static void call_for_a_while(void) {
  start_storm(on_alarm, SA_ONSTACK);
  if (!guarded || on_own_stack)
    call_until_hit();
  for (int i = 0; i < 200 && guarded && hits < HITS; i++)
    hold_key(&key, ROUNDS);
  signal(SIGALRM, SIG_IGN);
}

static void call_from_handler(int number) {
  volatile int alive = number;
  call_for_a_while();
  CHECK_EQUAL(alive, SIGUSR1);
}

static void storm_in_handler(void *stack) {
  use_alternate_stack(stack);
  sigaction(SIGUSR1,
            &(struct sigaction){.sa_handler = call_from_handler,
                                .sa_flags = SA_ONSTACK},
            NULL);
  raise(SIGUSR1);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static void storm_in_handler_on_heap(void) {
  storm_in_handler(malloc(STACK_SIZE));
}

CASE(signals, a_running_handler_on_the_heap) {
  check_with_control(0, storm_in_handler_on_heap);
}

// The frames that the handler interrupted lie just below its stack.
static void storm_in_handler_on_array(void) {
  char stack[STACK_SIZE];
  on_own_stack = true;
  storm_in_handler(stack);
}

CASE(signals, a_running_handler_on_a_local_array) {
  check_with_control(0, storm_in_handler_on_array);
}

static void storm_in_coroutine(void) {
  enum { SMALL = 32 << 10 };
  char *memory = malloc(STACK_SIZE + SMALL);
  memset(memory, 1, STACK_SIZE);
  static ucontext_t caller, coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack =
      (stack_t){.ss_sp = memory + STACK_SIZE, .ss_size = SMALL};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, call_for_a_while, 0);
  swapcontext(&caller, &coroutine);
  CHECK(!memchr(memory, 0, STACK_SIZE));
}

CASE(signals, a_coroutine_with_a_small_stack) {
  check_with_control(0, storm_in_coroutine);
}

static void *take_storm(void *alarm) {
  pthread_sigmask(SIG_UNBLOCK, alarm, NULL);
  deep_down(storm);
  return NULL;
}

static void storm_in_thread(void) {
  size_t size = sysconf(_SC_THREAD_STACK_MIN) + (32 << 10);
  char *memory = aligned_alloc(4096, STACK_SIZE + size);
  memset(memory, 1, STACK_SIZE);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  CHECK_EQUAL(pthread_attr_setstack(&attributes, memory + STACK_SIZE, size), 0);
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &alarm, NULL);
  pthread_t thread;
  CHECK_EQUAL(pthread_create(&thread, &attributes, take_storm, &alarm), 0);
  pthread_join(thread, NULL);
  CHECK(!memchr(memory, 0, STACK_SIZE));
}

CASE(signals, a_thread_with_a_small_stack) {
  check_with_control(0, storm_in_thread);
}

static void check_no_hit(void) {
  call_for_a_while();
  CHECK_EQUAL(hits, guarded ? 0 : HITS);
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  CHECK(sigisemptyset(&mask));
}

CASE(blocking, blocking_by_choice) {
  check_with_control(XOM_BLOCK_SIGNALS, check_no_hit);
}

// The test runs this group with the C library's rseq turned off.
CASE(no_rseq, blocking_without_rseq) { check_with_control(0, check_no_hit); }

static void derive_slowly(void *secrets, const void *context) {
  (void)context;
  uint8_t on_stack[KEY_SIZE];
  write_key(on_stack, 1);
  memcpy(secrets, on_stack, KEY_SIZE);
  for (hits = 0; hits < HITS;)
    xom_call(key.entry, ROUNDS, 0, 0, 0, 0, 0);
}

static void storm_while_deriving(void) {
  const struct xom_template *code = key_template();
  struct xom_stub stub;
  static uint8_t secrets[KEY_SIZE];
  start_storm(on_alarm, 0);
  if (guarded)
    CHECK_EQUAL(xom_stubs_derive(&stub, &code, 1, derive_slowly, NULL), XOM_OK);
  else
    derive_slowly(secrets, NULL);
  xom_wipe(secrets, sizeof secrets);
}

CASE(signals, signals_while_a_key_is_made) {
  check_with_control(0, storm_while_deriving);
}

static void derive_carelessly(void *secrets, const void *context) {
  (void)context;
  uint8_t on_stack[KEY_SIZE];
  write_key(on_stack, 1);
  memcpy(secrets, on_stack, KEY_SIZE);
}

// Lazy binding and signals both save whatever is still in the registers.
static void derive_then_save_registers(void) {
  const struct xom_template *code = key_template();
  static uint8_t secrets[KEY_SIZE];
  signal(SIGUSR1, do_nothing);
  if (guarded)
    CHECK_EQUAL(xom_stubs_derive(&key, &code, 1, derive_carelessly, NULL),
                XOM_OK);
  else
    derive_carelessly(secrets, NULL);
  getpgrp();
  raise(SIGUSR1);
}

CASE(signals, making_a_key_leaves_no_copy) {
  check_with_control(0, derive_then_save_registers);
}

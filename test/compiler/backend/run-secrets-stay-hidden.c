// SPDX-License-Identifier: MIT
// RUN: %{run-everywhere} %s %S/Inputs/snapshot.S -fsanitize=regvault-data,regvault-return,regvault-spill
// RUN: %{run-everywhere} %s %S/Inputs/snapshot.S -fsanitize=regvault-data,regvault-spill -fomit-frame-pointer -g
// RUN: %{run-everywhere} %s %S/Inputs/snapshot.S -fsanitize=regvault-data -DEXPOSED=1
//
// A callee that dumps every register and the stack does not find its caller's
// decrypted values. Without regvault-spill it finds each one.

#include "Inputs/snapshot.h"
#include <assert.h>
#include <regvault.h>
#include <setjmp.h>
#include <stdio.h>

#ifndef EXPOSED
#define EXPOSED 0
#endif

#define NOINLINE __attribute__((noinline))
#define SECRET UINT64_C(0x4131c0ffee15600d)
#define EACH_8(X, n)                                                           \
  X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_40(X)                                                             \
  EACH_8(X, 0) EACH_8(X, 01) EACH_8(X, 02) EACH_8(X, 03) EACH_8(X, 04)

struct pair {
  uint32_t low, high;
};

static volatile struct {
  uint64_t checked __rand__;
  uint64_t word __rand_unchecked__;
} vault;
static volatile uint64_t masked_secret = SECRET ^ MASK;
static volatile uint64_t mask = MASK;
static volatile uint64_t sink;
static volatile int one = 1, three = 3;

NOINLINE static uint64_t across_a_call(void) {
  uint64_t secret = vault.checked;
  take_snapshot();
  return secret ^ mask;
}

NOINLINE static uint64_t dead_before_a_call(void) {
  uint64_t secret = vault.word;
  __asm__ volatile("" : : "r"(secret));
  take_snapshot();
  return masked_secret;
}

// In assembly, since unoptimised C would put its arguments on the stack.
void ignore(int first, int second, int third, uint64_t fourth);
__asm__(".text; ignore: ret");

NOINLINE static uint64_t passed_to_an_earlier_call(void) {
  ignore(1, 2, 3, vault.word);
  take_snapshot();
  return masked_secret;
}

NOINLINE static uint64_t through_a_loop_of_calls(void) {
  uint64_t secret = vault.word - 3;
  for (int i = 0; i < three; i++) {
    secret += one;
    take_snapshot();
  }
  return secret ^ mask;
}

NOINLINE static uint64_t before_it_is_stored(void) {
  uint64_t secret = masked_secret ^ mask;
  __asm__ volatile("" : "+r"(secret));
  take_snapshot();
  vault.word = secret;
  return vault.word ^ mask;
}

NOINLINE static uint64_t in_a_floating_point_register(void) {
  double secret = __builtin_bit_cast(double, (uint64_t)vault.word) * one;
  take_snapshot();
  return __builtin_bit_cast(uint64_t, secret *one) ^ mask;
}

NOINLINE static uint64_t in_a_local_struct(void) {
  union {
    uint64_t word;
    struct pair halves;
  } first = {vault.word}, second = first;
  take_snapshot();
  return second.word ^ mask;
}

// Forty values and no call: the allocator must spill some.
NOINLINE static uint64_t under_pressure(void) {
#define LOAD(n)                                                                \
  uint64_t copy##n = vault.word;                                               \
  __asm__ volatile("" : "+r"(copy##n));
#define USE(n)                                                                 \
  __asm__ volatile("" : "+r"(copy##n));                                        \
  all &= copy##n;                                                              \
  any |= copy##n;
  uint64_t all = -1, any = 0;
  EACH_40(LOAD)
  EACH_40(USE)
  return all == any ? all ^ mask : 0;
}

NOINLINE static uint64_t after_a_leaf_has_spilled(void) {
  uint64_t result = under_pressure();
  take_snapshot();
  return result;
}

// No cipher operation says that this is secret; only the attribute does.
__regvault_sensitive NOINLINE static uint64_t in_a_sensitive_function(void) {
  uint64_t secret = masked_secret ^ mask;
  __asm__ volatile("" : "+r"(secret));
  take_snapshot();
  return secret ^ mask;
}

static jmp_buf restart;

NOINLINE static uint64_t across_a_longjmp(void) {
  uint64_t secret = vault.word;
  if (setjmp(restart))
    return secret ^ mask;
  uint64_t other = vault.word + 1;
  take_snapshot();
  sink = other;
  longjmp(restart, 1);
}

#define CHECK(scenario)                                                        \
  forget_everything();                                                         \
  assert(scenario() == masked_secret);                                         \
  assert(snapshot_holds(masked_secret) == EXPOSED && #scenario)

NOINLINE static void fill_vault(void) {
  vault.checked = masked_secret ^ mask;
  vault.word = masked_secret ^ mask;
}

int main(void) {
  // The snapshot reaches above this frame, and must not run off the stack.
  volatile char padding[STACK_WORDS * 8] = {0};
  fill_vault();
  CHECK(across_a_call);
  CHECK(dead_before_a_call);
  CHECK(passed_to_an_earlier_call);
  CHECK(through_a_loop_of_calls);
  CHECK(before_it_is_stored);
  CHECK(in_a_floating_point_register);
  CHECK(in_a_local_struct);
  CHECK(after_a_leaf_has_spilled);
  CHECK(in_a_sensitive_function);
  CHECK(across_a_longjmp);
  return padding[0];
}

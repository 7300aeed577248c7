// SPDX-License-Identifier: MIT
// DEFINE: %{run} = env ARCHS=riscv64 LEVELS='-O2 -Os' %{run-everywhere} %s %S/Inputs/snapshot.S -fomit-frame-pointer
// RUN: %{run} -fsanitize=regvault
// RUN: %{run} -fsanitize=regvault-data -DEXPOSED=1
// RUN: %{riscv64} -O2 -fomit-frame-pointer -fsanitize=regvault -S %s -o - | FileCheck %s
//
// A RISC-V jump of more than 1 MiB needs a register. With none free, one is
// saved after the spills have been encrypted, and must be encrypted too.

// CHECK:      {{beqz|bnez}}
// CHECK:      credk s11, s11, sp
// CHECK-NEXT: sd s11,
// CHECK-NEXT: jump {{.*}}, s11

#include "Inputs/snapshot.h"
#include <assert.h>
#include <regvault.h>

#ifndef EXPOSED
#define EXPOSED 0
#endif

#define EACH_3(X, n) X(n##0) X(n##1) X(n##2)
#define EACH_9(X, n) EACH_3(X, n##0) EACH_3(X, n##1) EACH_3(X, n##2)
#define EACH_27(X) EACH_9(X, 0) EACH_9(X, 1) EACH_9(X, 2)
#define LOAD(n) uint64_t copy##n = vault;
#define OPERAND(n) , [copy##n] "+r"(copy##n)
#define XOR(n) "xor %[first], %[first], %[copy" #n "]\n"

static volatile uint64_t vault __rand_unchecked__;
static volatile uint64_t masked_secret = UINT64_C(0x4131c0ffee15600d) ^ MASK;
static volatile uint64_t mask = MASK;

__attribute__((noinline)) static void fill_vault(void) {
  vault = masked_secret ^ mask;
}

__attribute__((noinline)) static uint64_t jump_with_every_register_live(void) {
  uint64_t first = vault;
  EACH_27(LOAD)
  __asm__ volatile("" : [first] "+r"(first)EACH_27(OPERAND));
  if (__builtin_expect(first == 0, 1))
    __asm__ volatile(".space 1100000");
  __asm__ volatile(EACH_27(XOR) : [first] "+r"(first)EACH_27(OPERAND));
  return first;
}

int main(void) {
  // The snapshot reaches above this frame, and must not run off the stack.
  volatile char padding[STACK_WORDS * 8] = {0};
  fill_vault();
  forget_everything();
  assert(jump_with_every_register_live() == 0);
  take_snapshot();
  assert(snapshot_holds(masked_secret) == EXPOSED);
  return padding[0];
}

// SPDX-License-Identifier: MIT
// DEFINE: %{flags} = -fsanitize=regvault-return,regvault-spill
// RUN: %{riscv64} -O2 %{flags} -S %s -o - | FileCheck %s --check-prefixes=CHECK,RISCV
// RUN: %{aarch64} -O2 %{flags} -S %s -o - | FileCheck %s --check-prefixes=CHECK,AARCH64
// RUN: %{run-everywhere} %s %{flags}
// RUN: env LEVELS=-O2 %{run-everywhere} %s %{flags} -fomit-frame-pointer -DPADDING=70000
//
// With every register live, a spill has to borrow one for its slot's address,
// and the borrowed one is encrypted too.

// CHECK-LABEL: mix:
// RISCV:        credk [[BORROWED:[a-z0-9]+]], [[BORROWED]], sp, 0, 7
// RISCV:        crddk [[BORROWED]], [[BORROWED]], sp, 0, 7
// AARCH64:      credk [[BORROWED:x[0-9]+]], sp, #0, #7
// AARCH64:      crddk [[BORROWED]], sp, #0, #7

#include <assert.h>
#include <regvault.h>
#include <stdint.h>

#ifndef PADDING
#define PADDING 8
#endif

#define EACH_8(X, n)                                                           \
  X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_40(X)                                                             \
  EACH_8(X, 0) EACH_8(X, 01) EACH_8(X, 02) EACH_8(X, 03) EACH_8(X, 04)

typedef uint64_t pair __attribute__((vector_size(16)));

#define DECLARE(n)                                                             \
  uint64_t wide##n = seed * ((n) + 1);                                         \
  uint32_t narrow##n = seed + (n);                                             \
  float single##n = n;                                                         \
  pair vector##n = {seed, n};
#define STEP(n)                                                                \
  carry = wide##n = wide##n * 31 + carry + (int32_t)narrow##n +                \
                    padding[(n) % 8 * (PADDING / 8)];                          \
  narrow##n ^= carry >> 7;                                                     \
  single##n += carry & 3;                                                      \
  vector##n ^= (pair){carry, carry};
#define COLLECT(n)                                                             \
  carry = carry * 33 + wide##n + narrow##n + (uint64_t)single##n +             \
          vector##n[(n) % 2];
#define BODY                                                                   \
  {                                                                            \
    volatile char padding[PADDING] = {0};                                      \
    uint64_t carry = 1;                                                        \
    EACH_40(DECLARE)                                                           \
    while (rounds--) {                                                         \
      EACH_40(STEP)                                                            \
    }                                                                          \
    EACH_40(COLLECT)                                                           \
    return carry;                                                              \
  }

// clang-format off
__attribute__((noinline)) __regvault_sensitive uint64_t mix(uint64_t seed, int rounds) BODY
__attribute__((noinline)) uint64_t reference(uint64_t seed, int rounds) BODY

int main(int count, char **arguments) { assert(mix(count + 76, 5) == reference(count + 76, 5)); }

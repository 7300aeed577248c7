// SPDX-License-Identifier: MIT
// DEFINE: %{flags} = -fsanitize=regvault-return,regvault-data,regvault-spill -Wno-frame-address
// RUN: %{run-everywhere} %s %{flags} -fno-omit-frame-pointer -DFRAME_POINTERS
// RUN: %{run-everywhere} %s %{flags} -fomit-frame-pointer -g -fPIC
// RUN: env LEVELS=-O2 %{run-everywhere} %s %{flags} -fsanitize=kcfi -fpatchable-function-entry=2 -fstack-clash-protection -fstack-protector-all
// RUN: env LEVELS=-O2 %{run-everywhere} %s %{flags} -fglobal-isel -Wno-backend-plugin -Wno-global-isel
// RUN: env LEVELS=-Oz %{run-everywhere} %s %{flags} -mllvm -enable-machine-outliner
// RUN: env LEVELS=-Os ARCHS=riscv64 %{run-everywhere} %s %{flags} -msave-restore
// RUN: env LEVELS=-O2 ARCHS=aarch64 %{run-everywhere} %s %{flags} -mbranch-protection=bti
// RUN: env ARCHS=aarch64 %{run-everywhere} %s %{flags} -Dpreserve_most=preserve_all
// RUN: env LEVELS=-O0 ARCHS=aarch64 %{run-everywhere} %s %{flags} -fno-global-isel
//
// Every shape of frame returns to the right place with the right registers.

#include <assert.h>
#include <regvault.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define OPAQUE(value) __asm__ volatile("" : "+r"(value)::"memory")

static volatile struct {
  long seven __rand__;
} vault;

NOINLINE static long identity(long x) {
  OPAQUE(x);
  return x;
}

NOINLINE static long shrink_wrapped(long x) {
  if (x < 0)
    return -1;
  return identity(x) + identity(x);
}

NOINLINE static long variable_length(long size) {
  long secret = vault.seven;
  char bytes[size];
  char *escaped = bytes;
  OPAQUE(escaped);
  memset(escaped, 1, size);
  return bytes[size - 1] + secret;
}

NOINLINE static long huge_and_over_aligned(long index) {
  long secret = vault.seven;
  _Alignas(4096) char bytes[70000];
  char *escaped = bytes;
  OPAQUE(escaped);
  memset(escaped, 2, sizeof bytes);
  return (uintptr_t)escaped % 4096 + bytes[index] + secret;
}

static long (*volatile next_step)(long, long);

NOINLINE static long count_down(long left, long total) {
  if (identity(left) == 0)
    return total;
  __attribute__((musttail)) return next_step(left - 1, total + vault.seven);
}

struct two {
  long first, second;
};

NOINLINE static struct two two_registers(long x) {
  return (struct two){identity(x), identity(x + 1)};
}

NOINLINE static long variadic(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  long total = 0;
  while (count--)
    total += identity(va_arg(arguments, long));
  va_end(arguments);
  return total;
}

static long total;

#ifdef __aarch64__ // Clang has no such convention for RISC-V.
__attribute__((preserve_most))
#endif
NOINLINE static void preserving(int count, ...) {
  total += identity(count) + vault.seven;
}

NOINLINE static long keeps_temporaries(long a, long b, long c, long d, long e,
                                       long f, long g, long h) {
  long secret = vault.seven, i = a * b, j = c * d, k = e * f, l = g * h;
  __asm__ volatile("" : "+r"(i), "+r"(j), "+r"(k), "+r"(l));
  preserving(1, a);
  return a + b + c + d + e + f + g + h + i + j + k + l + secret;
}

NOINLINE static void *own_return_address(void) {
  identity(0);
  return __builtin_return_address(0);
}

NOINLINE static int sees_plain_return_address(void) {
  uintptr_t distance =
      (uintptr_t)own_return_address() - (uintptr_t)sees_plain_return_address;
  return distance < 256;
}

#ifdef FRAME_POINTERS
NOINLINE static void *callers_return_address(void) {
  return __builtin_return_address(1);
}

NOINLINE static int callee_sees_return_address(int count, ...) {
  return callers_return_address() == __builtin_return_address(0) && count == 1;
}
#endif

int main(void) {
  vault.seven = 7;
  next_step = count_down;
  assert(shrink_wrapped(identity(-5)) == -1 &&
         shrink_wrapped(identity(5)) == 10);
  assert(variable_length(identity(1000)) == 8);
  assert(huge_and_over_aligned(identity(69999)) == 9);
  assert(count_down(1000, 0) == 7000);
  struct two both = two_registers(identity(3));
  assert(both.first == 3 && both.second == 4);
  assert(variadic(10, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L) == 55);
  long one = identity(1);
  assert(keeps_temporaries(one, one + 1, one + 2, one + 3, one + 4, one + 5,
                           one + 6, one + 7) == 143);
  assert(total == 8);
  assert(sees_plain_return_address());
#ifdef FRAME_POINTERS
  assert(callee_sees_return_address(one, 0));
#endif
}

// SPDX-License-Identifier: MIT
// A branch, an address or a running time that depends on a secret is an error at its line.
//
// RUN: %{refuses}
// REDEFINE: %{arch} = aarch64
// RUN: %{refuses}
// REDEFINE: %{arch} = riscv64
// RUN: %{refuses}

#include <xom/stub.h>

XOM_STUB(8) void branch(volatile int *out, uint64_t guess) {
  // CHECK: timing.c:[[@LINE+1]]:{{.*}} error: a branch depends on a secret
  if (xom_secret64(0) == guess)
    *out = 1;
}

XOM_STUB(4) uint32_t lookup(const uint32_t *table) {
  // CHECK: timing.c:[[@LINE+1]]:{{.*}} error: an address depends on a secret
  return xom_declassify(table[xom_secret32(0) & 255]);
}

XOM_STUB(4) void mark(uint8_t *table) {
  // CHECK: timing.c:[[@LINE+1]]:{{.*}} error: a secret is stored, or decides where a store goes
  table[xom_secret32(0) & 255] = 1;
}

XOM_STUB(8) uint32_t dividend(uint32_t divisor) {
  // CHECK: timing.c:[[@LINE+1]]:{{.*}} error: the time that this takes would depend on a secret
  return xom_declassify(xom_secret32(0) / divisor);
}

XOM_STUB(4) uint32_t divisor(uint32_t dividend) {
  // CHECK: timing.c:[[@LINE+1]]:{{.*}} error: the time that this takes would depend on a secret
  return xom_declassify(dividend % xom_secret32(0));
}

// A choice between values needs no branch, and a declassified value may decide one.
XOM_STUB(16) uint64_t accepted(volatile int *out, uint64_t a, uint64_t b) {
  uint64_t chosen = xom_secret64(0) & 1 ? a : b;
  chosen = chosen < xom_secret64(8) ? chosen : xom_secret64(8);
  if (xom_declassify(chosen == a))
    *out = 1;
  return xom_declassify(chosen % 1000) / b;
}

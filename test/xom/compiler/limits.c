// SPDX-License-Identifier: MIT
// A stub has one page, a small frame, the machine's registers and its own key material.
//
// RUN: rm -f %t.o %t.h
// RUN: %{refuses} --check-prefixes=CHECK,FRAME
// REDEFINE: %{arch} = aarch64
// RUN: %{refuses} --check-prefixes=CHECK,FRAME
// REDEFINE: %{arch} = riscv64
// RUN: %{refuses}
// RUN: not ls %t.o && not ls %t.h

#include <xom/stub.h>

// CHECK: limits.c:[[@LINE+1]]: error: stub 'oversized' is {{[0-9]+}} bytes, and must fit a page of 4096
XOM_STUB(4096) uint64_t oversized(uint64_t state) {
#pragma unroll
  for (int i = 0; i < 300; i++)
    state = state * state + xom_secret64_here(8 * i);
  return xom_declassify(state);
}

// On x86-64, this fits only with its loops not aligned.
XOM_STUB(0) void crowded(volatile uint32_t *out, uint32_t count) {
#pragma unroll
  for (int loop = 0; loop < 140; loop++)
    for (uint32_t i = xom_pin(count); i; i--)
      *out = i ^ 15;
}

#ifndef __riscv // See stack.c.
// FRAME: limits.c:[[@LINE+1]]: error: stub 'deep' needs {{[0-9]+}} bytes of stack, and may have 4096
XOM_STUB(0) void deep(size_t index) {
  volatile char bytes[5000];
  bytes[index] = 0;
}

XOM_STUB(0) void deep_enough(size_t index) {
  volatile char bytes[4000];
  bytes[index] = 0;
}
#endif

XOM_STUB(16) uint64_t past_the_key(void) {
  // CHECK: limits.c:[[@LINE+1]]:{{.*}} error: xom_secret64(9) reaches past the stub's 16 bytes
  return xom_declassify(xom_secret64(9));
}

XOM_STUB(16) uint32_t before_the_key(void) {
  // CHECK: limits.c:[[@LINE+1]]:{{.*}} error: xom_secret32({{[0-9]+}}) reaches past
  return xom_declassify(xom_secret32(-2));
}

XOM_STUB(16) uint32_t variable_offset(size_t offset) {
  // CHECK: limits.c:[[@LINE+1]]:{{.*}} error: the argument of xom_secret32 is not a constant
  return xom_declassify(xom_secret32(offset));
}

// SPDX-License-Identifier: MIT
// Whatever would take a stub outside its own page is an error at its line.
//
// RUN: %{refuses}
// REDEFINE: %{arch} = aarch64
// RUN: %{refuses}
// REDEFINE: %{arch} = riscv64
// RUN: %{refuses}

#include <xom/stub.h>

void elsewhere(void);
XOM_STUB(0) void call(void) {
  // CHECK: self-contained.c:[[@LINE+1]]:{{.*}} error: a stub cannot call 'elsewhere', which is not defined here
  elsewhere();
}

XOM_STUB(0) void callback(void (*function)(void)) {
  // CHECK: self-contained.c:[[@LINE+1]]:{{.*}} error: a stub cannot call through a pointer
  function();
}

XOM_STUB(0) uint32_t recursion(uint32_t n) {
  // CHECK: self-contained.c:[[@LINE+1]]:{{.*}} error: a stub cannot call 'recursion', which cannot be inlined
  return n ? recursion(n / 2) / n + n : 1;
}

XOM_STUB(0) void library(void *out, const void *in, size_t size) {
  // CHECK: self-contained.c:[[@LINE+1]]:{{.*}} error: this needs a call to memcpy
  __builtin_memcpy(out, in, size);
}

static const uint8_t box[4] = {3, 141, 59, 26};
XOM_STUB(0) uint32_t table(size_t index) {
  // CHECK: self-contained.c:[[@LINE+1]]:{{.*}} error: a stub cannot refer to 'box' in memory
  return box[index];
}

XOM_STUB(0) void jump(volatile int *out, int which) {
  void *volatile label = which ? &&one : &&two;
  // CHECK: self-contained.c:[[@LINE+1]]:{{.*}} error: a stub cannot jump through a pointer
  goto *label;
one:
  *out = 1;
two:
  *out = 2;
}

XOM_STUB(0) void trap(int failed) {
  if (failed)
    // CHECK: self-contained.c:[[@LINE+1]]:{{.*}} error: a trap would leave the stub with secrets in registers
    __builtin_trap();
}

XOM_STUB(0) void variable_array(size_t size) {
  // CHECK: self-contained.c:[[@LINE+1]]:{{.*}} error: a stub cannot have a variable-length array
  volatile char bytes[size];
  bytes[size - 1] = 0;
}

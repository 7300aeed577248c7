// SPDX-License-Identifier: MIT
// A value becomes public only behind the test that guards its release, even in a loop that does
// not change it. Any earlier, and it could be spilled where the test fails.
//
// DEFINE: %{check} = %{compile} %s --assembly=%t.s && FileCheck %s < %t.s
// RUN: %{check}
// REDEFINE: %{arch} = aarch64
// RUN: %{check}
// REDEFINE: %{arch} = riscv64
// RUN: %{check}
//
// CHECK-NOT: xom.declassify
// CHECK: in Loop
// CHECK: xom.declassify

#include <xom/stub.h>

XOM_STUB(8)
void release(volatile uint64_t *out, const uint8_t *allowed, size_t count) {
  uint64_t token = xom_secret64(0);
  for (size_t i = 0; i < count; i++)
    if (allowed[i])
      out[i] = xom_declassify(token);
}

// SPDX-License-Identifier: MIT
// With more secrets live than there are registers, a stub is refused. Public values are spilled
// instead, and the _here forms need no more registers than one.
//
// DEFINE: %{check} = \
// DEFINE:   not %{compile} %s 2>&1 | FileCheck %s && \
// DEFINE:   %{compile} %s -DWORD=xom_secret64_here --summary | FileCheck %s --check-prefix=HERE && \
// DEFINE:   %{compile} %s -DWORD=xom_const64 --summary | FileCheck %s --check-prefix=PUBLIC
// RUN: %{check}
// REDEFINE: %{arch} = aarch64
// RUN: %{check}
// REDEFINE: %{arch} = riscv64
// RUN: %{check}
//
// CHECK: spills.c:{{[0-9]+}}{{.*}} error: out of registers: a secret would be spilled
// HERE: chain: {{.*}} 0 of stack
// PUBLIC: chain: {{.*}} {{[1-9][0-9]+}} of stack

#include <xom/stub.h>

#ifndef WORD
#define WORD xom_secret64
#endif

XOM_STUB(320) uint64_t chain(size_t count) {
  uint64_t state = xom_secret64(0);
  while (count--)
#pragma unroll
    for (int i = 0; i < 40; i++)
      state = state * state + WORD(8 * i);
  return xom_declassify(state);
}

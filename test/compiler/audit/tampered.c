// SPDX-License-Identifier: MIT
// The audit believes the instructions, not the marker.
//
// DEFINE: %{cc} = %{riscv64}
// DEFINE: %{removed} = cretk
// DEFINE: %{check} = \
// DEFINE:   %{cc} -O2 -fsanitize=regvault -S %s -o %t.s && \
// DEFINE:   %{cc} -fsanitize=regvault -nostdlib -static -Wl,-e,0 %t.s -o %t && regvault audit %t && \
// DEFINE:   sed /%{removed}/d %t.s > %t.edited.s && \
// DEFINE:   %{cc} -fsanitize=regvault -nostdlib -static -Wl,-e,0 %t.edited.s -o %t && \
// DEFINE:   not regvault audit %t | FileCheck %s
// RUN: %{check}
// REDEFINE: %{removed} = crdtk
// RUN: %{check}
// REDEFINE: %{cc} = %{aarch64}
// RUN: %{check}
// REDEFINE: %{removed} = cretk
// RUN: %{check}
// CHECK: missed: twice+

int twice(int (*function)(void)) { return function() + function(); }

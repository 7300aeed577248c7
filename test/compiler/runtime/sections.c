// Each part of the slot table stays tied to its object, and goes with it.
// RUN: %{riscv64} -fsanitize=regvault -O2 -fno-pic -c %s -o %t.o
// RUN: llvm-readelf -SW %t.o | FileCheck %s
// RUN: %{aarch64} -fsanitize=regvault -O3 -fno-pic -c %s -o %t.o
// RUN: llvm-readelf -SW %t.o | FileCheck %s
// RUN: ld.lld -r %t.o -o %t.partial.o
// RUN: %{riscv64} -fsanitize=regvault -O2 -fdata-sections -static -Wl,--gc-sections %s -o %t
// RUN: llvm-readelf -SW %t | FileCheck %s --check-prefix=COLLECTED
// RUN: regvault run %t
// SPDX-License-Identifier: MIT
#include <regvault.h>

// Small neighbours that one function uses are what the backend would merge.
// CHECK-COUNT-3: {{ }}regvault_slots PROGBITS {{.*}} AL {{[1-9]}}
// COLLECTED: regvault_slots PROGBITS {{[0-9a-f]+ [0-9a-f]+}} 000020
int first __rand__ = 1, second __rand__ = 2, unused __rand__ = 3;

int main(void) { return first + second != 3; }

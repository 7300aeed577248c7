// SPDX-License-Identifier: MIT
// The benchmark's plugin gives the hits that can be worked out by hand.
//
// RUN: rm -rf %t && mkdir %t
// RUN: %{python} -c 'import pathlib, programs.plugins, sys; \
// RUN:   programs.plugins.plugin_options(*map(pathlib.Path, sys.argv[1:]))' \
// RUN:   %{root}/bench/kernel/hit_ratio.c %t
// DEFINE: %{flags} = -O2 -static -fsanitize=regvault-data %s -o %t/program
// DEFINE: %{measured} = -plugin %t/hit_ratio.so -d plugin %t/program
// RUN: %{riscv64} %{flags}
// RUN: qemu-riscv64 -cpu max,xregvault=on %{measured} 2>&1 | FileCheck %s
// RUN: %{aarch64} %{flags}
// RUN: qemu-aarch64 -cpu max,regvault=on %{measured} 2>&1 | FileCheck %s

#include "../../bench/kernel/mark.h"

#include <regvault.h>

static volatile unsigned values[24] __rand__;
static volatile unsigned sink;

__attribute__((noinline)) static void write_then_read(unsigned count) {
  mark();
  for (unsigned i = 0; i < count; i++)
    values[i] = i;
  for (unsigned i = 0; i < count; i++)
    sink = values[i];
  mark();
}

int main(void) {
  // A decryption hits the entry that the encryption left.
  // CHECK:      {{^}}8 16 8 0
  // CHECK-NEXT: 16 16 8 0
  write_then_read(8);

  // A cycle that is longer than the buffer evicts each entry before its use.
  // CHECK:      {{^}}8 48 0 0
  // CHECK-NEXT: 16 48 0 0
  // CHECK-NEXT: 32 48 24 0
  // CHECK-NEXT: 64 48 24 0
  write_then_read(24);
  return 0;
}

// SPDX-License-Identifier: MIT
// DEFINE: %{compile} = clang -Oz -S -o - -mllvm -verify-machineinstrs %s
// DEFINE: %{args} =
// DEFINE: %{both} = %{compile} %{args} | FileCheck %s --check-prefix=PLAIN && \
// DEFINE:   %{compile} %{args} -fsanitize=regvault-return | FileCheck %s --implicit-check-not='{{OUTLINED|__riscv_save|cm\.push}}'
// REDEFINE: %{args} = --target=riscv64-linux-gnu -msave-restore -mno-outline
// RUN: %{both}
// REDEFINE: %{args} = --target=riscv64-linux-gnu -march=rv64ima_zcmp -mabi=lp64 -fomit-frame-pointer -mno-outline
// RUN: %{both}
// REDEFINE: %{args} = --target=riscv64-linux-gnu -mllvm -enable-machine-outliner
// RUN: %{both}
// REDEFINE: %{args} = --target=aarch64-linux-gnu
// RUN: %{both}
// REDEFINE: %{args} = --target=aarch64-linux-gnu -mno-outline -fno-asynchronous-unwind-tables -mllvm -homogeneous-prolog-epilog
// RUN: %{both}
//
// The size optimisations that would save or restore a return address outside
// the protected prologue and epilogue are off.

// PLAIN: {{OUTLINED|__riscv_save|cm\.push}}
// CHECK-COUNT-3: cretk

long callee(long, long, long, long, long, long);

#define CALLER(name)                                                           \
  long name(long a, long b, long c) {                                          \
    return callee(1, 2, 3, 4, 5, 6) + a * b + c;                               \
  }

CALLER(first)
CALLER(second)
CALLER(third)

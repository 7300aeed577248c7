// SPDX-License-Identifier: MIT
// DEFINE: %{args} =
// DEFINE: %{check} = clang -O2 -S -o - -mllvm -verify-machineinstrs -fsanitize=regvault-return %s %{args}
// REDEFINE: %{args} = -fprofile-arcs
// RUN: %{check} --target=riscv64-linux-gnu | FileCheck %s --check-prefix=COVERAGE
// RUN: %{check} --target=aarch64-linux-gnu | FileCheck %s --check-prefix=COVERAGE
// REDEFINE: %{args} = -fsanitize=kernel-address
// RUN: %{check} --target=riscv64-linux-gnu | FileCheck %s --check-prefix=ADDRESS
// RUN: %{check} --target=aarch64-linux-gnu | FileCheck %s --check-prefix=ADDRESS
// REDEFINE: %{args} = -fsanitize=signed-integer-overflow
// RUN: %{check} --target=riscv64-linux-gnu | FileCheck %s --check-prefix=UNDEFINED
// RUN: %{check} --target=aarch64-linux-gnu | FileCheck %s --check-prefix=UNDEFINED
//
// Functions and calls that instrumentation adds after Clang are protected too.

// COVERAGE-LABEL: __llvm_gcov_writeout:
// COVERAGE-NOT:   {{(sd|str|stp).*(ra|x30),}}
// COVERAGE:       cretk
// COVERAGE-LABEL: __llvm_gcov_reset:

// ADDRESS-LABEL: asan.module_ctor:
// ADDRESS-NOT:   {{(sd|str|stp).*(ra|x30),}}
// ADDRESS:       cretk
// ADDRESS:       __asan_register_globals

// UNDEFINED-LABEL: add:
// UNDEFINED-NOT:   {{(sd|str|stp).*(ra|x30),}}
// UNDEFINED:       cretk
// UNDEFINED:       __ubsan_handle_add_overflow

int total;

int add(int amount) { return total += amount; }

// SPDX-License-Identifier: MIT
// A handler's return address register is a link of its chain, which counts as protected.
//
// RUN: %{riscv64} -march=rv64imac -mabi=lp64 -O2 -fsanitize=regvault -c %s -o %t.o
// RUN: regvault audit %t.o | FileCheck %s
// CHECK: 1 protected, 0 never saved, 0 exempt, 0 missed
//
// RUN: %{riscv64} -march=rv64imac -mabi=lp64 -O2 -c %s -o %t.o
// RUN: not regvault audit %t.o | FileCheck %s --check-prefix=PLAIN
// PLAIN: missed: handler+

void serve(void);

__attribute__((interrupt("supervisor"))) void handler(void) { serve(); }

// SPDX-License-Identifier: MIT
// The object that disagrees with the others is named.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{riscv64} -fsanitize=regvault -c %s -o a.o && cp a.o b.o
//
// RUN: %{riscv64} -c %s -o plain.o
// RUN: not regvault audit a.o plain.o b.o | FileCheck %s --check-prefix=PLAIN --implicit-check-not=problem:
// PLAIN: problem: plain.o has no marker
// RUN: llvm-ar rc library.a a.o plain.o && llvm-ar rcT thin.a a.o plain.o
// RUN: not regvault audit library.a | FileCheck %s --check-prefix=MEMBER
// RUN: not regvault audit thin.a | FileCheck %s --check-prefix=MEMBER
// MEMBER: problem: {{.*}}.a:plain.o has no marker
//
// RUN: %{riscv64} -fsanitize=regvault -fno-sanitize=regvault-data -c %s -o odd.o
// RUN: not regvault audit odd.o a.o b.o | FileCheck %s --check-prefix=FORMS --implicit-check-not=problem:
// FORMS: problem: {{.*}}mixed.c (odd.o) stores data with regvault-fnptr, but {{.*}} (a.o) stores data with regvault-data,regvault-fnptr
//
// RUN: %{riscv64} -fsanitize=regvault -DMARK=__regvault_plain -c %s -o odd.o
// RUN: not regvault audit a.o b.o odd.o | FileCheck %s --check-prefix=FIELD --implicit-check-not=problem:
// RUN: ld.lld -e 0 a.o b.o odd.o -o linked
// RUN: not regvault audit linked | FileCheck %s --check-prefix=FIELD --implicit-check-not=problem:
// FIELD: problem: {{.*}} stores object.callback in clear, but {{.*}} stores object.callback encrypted
//
// Return protection is private to a function, so objects may differ in it.
// RUN: %{riscv64} -fsanitize=regvault -fno-sanitize=regvault-return -c %s -o odd.o
// RUN: regvault audit a.o b.o odd.o | FileCheck %s --check-prefix=RETURN
// RETURN: 2 protected, 0 never saved, 1 exempt, 0 missed
//
// A linked file cannot pass by losing the record of which code is ours.
// RUN: ld.lld -e 0 a.o -o linked && regvault audit linked
// RUN: llvm-objcopy --remove-section=.regvault.functions linked
// RUN: not regvault audit linked | FileCheck %s --check-prefix=LOST
// LOST: problem: linked has lost its function list

#include <regvault.h>

#ifndef MARK
#define MARK
#endif

struct object {
  int (*callback)(int) MARK;
};

__attribute__((weak)) int call(struct object *o) { return o->callback(1) + 1; }

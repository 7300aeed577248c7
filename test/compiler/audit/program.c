// SPDX-License-Identifier: MIT
// The audit of what the compiler really produces, as an object and linked with libc.
//
// DEFINE: %{cc} =
// DEFINE: %{check} = \
// DEFINE:   %{cc} -fsanitize=regvault -c %s -o %t.o && \
// DEFINE:   regvault audit --list %t.o | FileCheck %s --check-prefixes=CHECK,OBJECT && \
// DEFINE:   %{cc} -fsanitize=regvault -static %t.o -o %t && \
// DEFINE:   regvault audit --list %t | FileCheck %s --check-prefixes=CHECK,LINKED && \
// DEFINE:   not regvault audit --strict %t | FileCheck %s --check-prefix=STRICT && \
// DEFINE:   regvault audit --strict --allow '*' %t && \
// DEFINE:   %{cc} -c %s -o %t.o && \
// DEFINE:   not regvault audit %t.o | FileCheck %s --check-prefix=PLAIN
// REDEFINE: %{cc} = %{riscv64} -O0
// RUN: %{check}
// REDEFINE: %{cc} = %{riscv64} -O2 -g -ffunction-sections
// RUN: %{check}
// REDEFINE: %{cc} = %{aarch64} -O0
// RUN: %{check}
// REDEFINE: %{cc} = %{aarch64} -Os -g -ffunction-sections
// RUN: %{check}
//
// CHECK-DAG: protected: dispatch in
// CHECK-DAG: protected: with_array in
// CHECK-DAG: protected: remembers_caller in
// CHECK-DAG: protected: main in
// CHECK-DAG: exempt: opted_out+
// LINKED-DAG: outside: {{_IO_puts|puts}}+
// CHECK-DAG: pointer: driver.probe is protected
// CHECK-DAG: pointer: driver.raw is exempt (attribute)
// CHECK: return addresses {{.*}} 1 exempt, 0 missed
// OBJECT-NEXT: outside marked code 0 functions
// OBJECT-NEXT: function pointers 1 protected, 1 exempt
// OBJECT-NEXT: static values 3 encrypted
// CHECK: result pass
//
// STRICT: missed: {{[0-9]+}} more; --list shows all
// STRICT: result FAIL
//
// PLAIN: missed: dispatch+
// PLAIN: problem: {{.*}}.o has no marker
// PLAIN: return addresses 0 protected
//
// RUN: %{riscv64} -O2 -fsanitize=regvault -c %s -o %t.o
// A kernel keeps its slot table inside another section.
// RUN: ld.lld -e 0 --noinhibit-exec -T %S/Inputs/folded-slots.ld %t.o -o %t
// RUN: regvault audit --json %t | FileCheck %s --check-prefix=JSON
// RUN: regvault audit --json %t.o | FileCheck %s --check-prefix=JSON
// JSON: "passed":true,"pointers_exempt":1,"pointers_protected":1,{{.*}}"static_values":3}

#include <regvault.h>
#include <stdio.h>

struct driver {
  int (*probe)(const char *);
  int (*raw)(const char *) __regvault_plain;
  unsigned owner __rand__;
  long serial __rand__;
} driver = {puts, puts, 1, 2};

void *caller;

int dispatch(int choice, const char *text) {
  switch (choice) {
  case 0:
    return driver.probe(text);
  case 1:
    return driver.raw(text) + 1;
  case 2:
    return puts(text) * 3;
  case 3:
    return 7;
  case 4:
    return putchar(*text) - 2;
  case 5:
    return getchar() ^ 5;
  default:
    return 0;
  }
}

int with_array(int size) {
  char line[size];
  return fgets(line, size, stdin) != NULL;
}

int remembers_caller(void) {
  caller = __builtin_return_address(0);
  return getchar() + 1;
}

__attribute__((no_sanitize("regvault"))) int opted_out(void) {
  return getchar() + 1;
}

int main(int argc, char **argv) { return dispatch(argc, argv[0]) + getchar(); }

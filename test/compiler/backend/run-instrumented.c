// SPDX-License-Identifier: MIT
// DEFINE: %{hooks} = %S/Inputs/instrumentation-hooks.c
// DEFINE: %{args} =
// DEFINE: %{check} = %S/Inputs/run-instrumented %t %s %{hooks} %{args}
// REDEFINE: %{args} = --coverage -DCOVERAGE
// RUN: %{check}
// REDEFINE: %{args} = -fsanitize=signed-integer-overflow,null,alignment,bounds,object-size,function -Wno-invalid-command-line-argument -DUNDEFINED
// RUN: %{check}
// REDEFINE: %{args} = -fsanitize=kernel-address -mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 -DADDRESS
// RUN: %{check}
//
// The functions and calls that instrumentation adds run, beside protected
// values, and the audit finds no return address that they save in clear.

#include "Inputs/instrumentation-hooks.h"
#include <assert.h>
#include <limits.h>
#include <regvault.h>
#include <string.h>

struct object {
  int id;
  int (*callback)(int);
  unsigned uid __rand__;
};

static int increment(int x) { return x + 1; }

struct object table[2] = {{1, increment, 41}};
long counter __rand__ = 5;
volatile int largest = INT_MAX, one = 1;

int main(void) {
  memcpy(&table[1], &table[0], one * sizeof *table);
  struct object copy = table[one];
  counter++;
  assert(copy.callback((int)copy.uid) == 42 && counter == 6);
#if defined(COVERAGE)
  hooks.reset_counters();
  assert(table[one].callback(1) == 2);
  hooks.write_counters();
  assert(hooks.arcs_taken > 0);
#elif defined(UNDEFINED)
  assert(hooks.overflows == 0);
  table[one].callback(largest);
  assert(hooks.overflows == 1);
#else
  assert(hooks.globals > 0 && hooks.accesses > 0);
#endif
}

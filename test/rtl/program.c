// SPDX-License-Identifier: MIT
// Hardened C gives the same output on the RTL core as on QEMU and unhardened,
// and a corrupted field traps there.
//
// RUN: %{bare-metal} %s -o %t.plain
// RUN: %{bare-metal} -fsanitize=regvault %s -o %t
// RUN: regvault run --rtl %t.plain 2>&1 | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: sh -c 'regvault run --rtl "$0"; echo status $?' %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STOPPED,COUNTS
// RUN: not %{qemu} %t | FileCheck %s --check-prefixes=CHECK,STOPPED
//
// CHECK:        balance 0000000000000b22
// CHECK-NEXT:   fibonacci 0000000000000179
// CHECK-NEXT:   atomic 00000000ffffff05
// PLAIN-NEXT:   uid 0000000000000000
// PLAIN-NEXT:   instructions, 0 cipher operations, 0 buffer hits
// STOPPED-NEXT: regvault: integrity check failed at
// COUNTS-NEXT:  regvault: {{[0-9]+}} cycles, {{[0-9]+}} instructions, {{[1-9][0-9]+}} cipher operations, {{[1-9][0-9]+}} buffer hits
// COUNTS-NEXT:  status 132

#include <machine.h>
#include <regvault.h>

struct account {
  char name[8];
  unsigned uid __rand__;
  long balance __rand__;
  long (*interest)(long);
};

static long tenth(long amount) { return amount / 10; }
struct account accounts[2] = {{"alice", 1000, 1000, tenth}};

static void show(const char *name, uint64_t value) {
  machine_print(name);
  machine_print_hex(value);
  machine_print("\n");
}

__attribute__((noinline)) long fibonacci(long n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

// The bus does these, not the core.
static unsigned atomics(void) {
  static _Alignas(8) int words[2] = {7, 1};
  int expected = 4;
  __atomic_fetch_add(&words[1], 3, __ATOMIC_SEQ_CST);
  __atomic_compare_exchange_n(&words[1], &expected, 13, 0, __ATOMIC_SEQ_CST,
                              __ATOMIC_SEQ_CST);
  __atomic_fetch_and(&words[1],
                     __atomic_exchange_n(&words[0], 0, __ATOMIC_SEQ_CST),
                     __ATOMIC_SEQ_CST);
  __atomic_fetch_min(&words[0], -256, __ATOMIC_SEQ_CST);
  __atomic_fetch_or(&words[1], words[0], __ATOMIC_SEQ_CST);
  return words[1];
}

int main(void) {
  for (int year = 0; year < 11; year++) {
    struct account *old = &accounts[year % 2], *new = &accounts[!(year % 2)];
    __asm__("" : "+r"(old), "+r"(new));
    *new = *old;
    new->balance += new->interest(old->balance);
  }
  show("balance ", accounts[1].balance);
  show("fibonacci ", fibonacci(14));
  show("atomic ", atomics());

  volatile char *name = accounts[1].name;
  __asm__("" : "+r"(name));
  for (int i = 0; i < 12; i++)
    name[i] = 0;
  __asm__ volatile("" ::: "memory");
  show("uid ", accounts[1].uid);
  return 0;
}

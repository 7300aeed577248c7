// What field accesses compile to.
// RUN: %{riscv64} -fsanitize=regvault -O2 -S %s -o - | FileCheck %s --check-prefixes=CHECK,RISCV
// RUN: %{aarch64} -fsanitize=regvault -O2 -S %s -o - | FileCheck %s --check-prefixes=CHECK,ARM
// RUN: %{riscv64} -O2 -S %s -o - | not grep 'cr[ed].k'
// SPDX-License-Identifier: MIT
#include <regvault.h>

typedef struct {
  unsigned val;
} kuid_t;
struct cred {
  _Bool on __rand__;
  kuid_t uid __rand__;
  unsigned long caps __rand__;
  void *owner __rand_unchecked__;
};

// CHECK-LABEL: read_flag:
// RISCV: crdbk {{.*}}, 0, 0
// ARM: crdbk {{.*}}, #0, #0
_Bool read_flag(struct cred *c) { return c->on; }

// CHECK-LABEL: read_small_struct:
// RISCV-DAG: addi [[ADDRESS:a[0-9]]], a0, 8
// RISCV-DAG: ld [[WORD:a[0-9]]], 8(a0)
// RISCV: xor [[TWEAK:a[0-9]]], {{.*}}[[ADDRESS]]
// RISCV: crdbk a0, [[WORD]], [[TWEAK]], 0, 3
// ARM: crdbk {{.*}}, #0, #3
unsigned read_small_struct(struct cred *c) { return c->uid.val; }

// The second word's tweak includes the first ciphertext.
// CHECK-LABEL: write_split:
// RISCV: crebk [[LOW:a[0-9]]], a1, [[TWEAK:a[0-9]]], 0, 3
// RISCV: xor [[CHAINED:a[0-9]]], [[TWEAK]], [[LOW]]
// RISCV: crebk [[HIGH:a[0-9]]], a1, [[CHAINED]], 4, 7
// RISCV-DAG: sd [[LOW]], 16(a0)
// RISCV-DAG: sd [[HIGH]], 24(a0)
// ARM: crebk {{.*}}, #0, #3
// ARM: crebk {{.*}}, #4, #7
void write_split(struct cred *c, unsigned long caps) { c->caps = caps; }

// CHECK-LABEL: read_unchecked:
// RISCV: crdbk {{.*}}, 0, 7
// ARM: crdbk {{.*}}, #0, #7
// CHECK-NOT: crdbk
void *read_unchecked(struct cred *c) { return c->owner; }

// A check can trap, so it stays behind its condition.
// CHECK-LABEL: read_if_set:
// RISCV: beqz
// ARM: {{cbz|tbz}}
// CHECK: crdbk
unsigned read_if_set(struct cred c[static 1], int is_set) {
  return is_set ? c->uid.val : 0;
}

// Even a local that the optimiser sees through is ciphertext during a call.
// CHECK-LABEL: kept_in_a_local:
// CHECK: crebk
// CHECK: {{call|bl}} elsewhere
// CHECK: crdbk
unsigned kept_in_a_local(unsigned uid) {
  void elsewhere(void);
  struct cred local = {.uid = {uid}};
  elsewhere();
  return local.uid.val;
}

// CHECK: .section regvault_slots,"ao",@progbits,initial
struct cred initial = {1, {2}};

// SPDX-License-Identifier: MIT
// One random master key for all CPUs, however they start, and another at each boot.
// On RISC-V it comes from our firmware; on AArch64 the machine stands in for EL3.
//
// RUN: %{riscv64-payload} %s -o %t.riscv64
// RUN: %{control-machine} reset %t.state %{riscv64-booted} %t.riscv64 | FileCheck %s
// RUN: %{control-machine} migrate %t.state %{riscv64-booted} %t.riscv64
// RUN: %{aarch64-payload} %s -o %t.aarch64
// RUN: %{control-machine} reset %t.state %{aarch64-booted} %t.aarch64 | FileCheck %s
// RUN: %{control-machine} migrate %t.state %{aarch64-booted} %t.aarch64
// CHECK: fingerprint [[FIRST:[0-9a-f]+]]
// CHECK-NEXT: paused
// CHECK-NOT: [[FIRST]]
// CHECK: paused
//
// The firmware says why it has no key, and leaves it unset.
// DEFINE: %{refused} = not %{riscv64-booted} %t.riscv64 -serial stdio
// RUN: %{refused} -cpu rv64,xregvault=on 2>&1 | FileCheck %s --check-prefix=UNSET -DWHY="no entropy source"
// RUN: %{refused} -cpu rv64,xregvault=on,zkr=on,pmp=off 2>&1 | FileCheck %s --check-prefix=UNSET -DWHY="no PMP"
// UNSET: RegVault master key : none, the CPU has [[WHY]]
// UNSET: key_status() is 0000000000000000

#include "platform.h"
#include "regvault/isa.h"

#include <stdatomic.h>
#include <stdbool.h>

#define MASTER_ONLY (1 << REGVAULT_KEY_M)

void second_cpu_entry(void);

#ifdef __riscv
#define RESULT_REGISTER "a0"
#define ENCRYPT_WITH_MASTER                                                    \
  REGVAULT_RISCV_ENCODE(7UL, 0, 0, 0, 10, REGVAULT_KEY_M, 10)
#define READ_STATUS "csrr %0, " EXPANDED_TEXT_OF(REGVAULT_RISCV_CSR_SCRSTATUS)
#define SET_KEY_A "csrw " EXPANDED_TEXT_OF(REGVAULT_RISCV_CSR_SCRAKEYH) ", zero"

enum { SBI_HSM = 0x48534d, HART_START = 0, HART_STOP = 1, HART_SUSPEND = 3 };
#define NON_RETENTIVE 0x80000000L

static long hart_call(long function, long first, void (*then)(void)) {
  register long a0 __asm__("a0") = first;
  register void (*a1)(void) __asm__("a1") = second_cpu_entry;
  register void (*a2)(void) __asm__("a2") = then;
  register long a6 __asm__("a6") = function;
  register long a7 __asm__("a7") = SBI_HSM;
  __asm__ volatile("ecall"
                   : "+r"(a0), "+r"(a1)
                   : "r"(a2), "r"(a6), "r"(a7)
                   : "memory");
  return a0;
}

static bool start_second_cpu(void (*function)(void)) {
  long second;
  __asm__("xori %0, tp, 1" : "=r"(second));
  return hart_call(HART_START, second, function) == 0;
}

static void stop_this_cpu(void) { hart_call(HART_STOP, 0, 0); }

static void suspend_this_cpu(void (*then)(void)) {
  // A pending software interrupt ends the suspension at once.
  __asm__ volatile("csrs sie, 2; csrs sip, 2");
  CHECK_EQUAL(hart_call(HART_SUSPEND, NON_RETENTIVE, then), 0);
}
#else
#define RESULT_REGISTER "x0"
#define ENCRYPT_WITH_MASTER                                                    \
  REGVAULT_AARCH64_ENCODE(0, 0, 7, REGVAULT_KEY_M, 0, 0)
#define READ_STATUS                                                            \
  "mrs %0, " EXPANDED_TEXT_OF(REGVAULT_AARCH64_ASM_CRSTATUS_EL1)
#define SET_KEY_A                                                              \
  "msr " EXPANDED_TEXT_OF(REGVAULT_AARCH64_ASM_CRAKEYHI_EL1) ", xzr"

#define PSCI_CPU_OFF 0x84000002
#define PSCI_CPU_ON 0xc4000003

static long psci_call(long function, void (*then)(void)) {
  register long x0 __asm__("x0") = function;
  register long x1 __asm__("x1") = 1;
  register void (*x2)(void) __asm__("x2") = second_cpu_entry;
  register void (*x3)(void) __asm__("x3") = then;
  __asm__ volatile("hvc #0"
                   : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3)
                   :
                   : "memory");
  return x0;
}

static bool start_second_cpu(void (*function)(void)) {
  return psci_call(PSCI_CPU_ON, function) == 0;
}

static void stop_this_cpu(void) { psci_call(PSCI_CPU_OFF, 0); }
#endif

static uint64_t key_status(void) {
  uint64_t status;
  __asm__ volatile(READ_STATUS : "=r"(status));
  return status;
}

static uint64_t fingerprint(void) {
  register uint64_t value __asm__(RESULT_REGISTER) = 0;
  __asm__ volatile(".4byte %c1"
                   : "+r"(value)
                   : "i"((uint64_t)ENCRYPT_WITH_MASTER));
  return value;
}

static uint64_t boot_fingerprint;
static atomic_int finished_starts;

static void check_this_cpu(void) {
  CHECK_EQUAL(key_status(), MASTER_ONLY);
  CHECK_EQUAL(fingerprint(), boot_fingerprint);
  __asm__ volatile(SET_KEY_A); // must be gone at the next start
}

static void check_and_stop(void) {
  check_this_cpu();
  finished_starts = finished_starts + 1;
  stop_this_cpu();
}

static void second_cpu(void) {
#ifdef __riscv
  check_this_cpu();
  suspend_this_cpu(check_and_stop);
#else
  check_and_stop();
#endif
}

int main(void) {
  CHECK_EQUAL(key_status(), MASTER_ONLY);
  boot_fingerprint = fingerprint();
  print("fingerprint ");
  print_hex(boot_fingerprint);
  print("\n");

  pause_for_host();

  for (int start = 1; start <= 3; start++) {
    while (!start_second_cpu(second_cpu)) {
    }
    while (finished_starts != start) {
    }
  }
  return 0;
}

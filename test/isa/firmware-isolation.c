// SPDX-License-Identifier: MIT
// RUN: llvm-nm %{firmware}.elf | sed -n 's/\(.*\) b master_low$/-Wl,--defsym=master_key=0x80000000+0x\1/p' > %t.flag
// RUN: %{riscv64-payload} @%t.flag %s -o %t && %{riscv64-booted} %t
//
// The kernel cannot read the firmware's memory, where the master key is kept,
// and gets its own integrity failures.

#include "platform.h"
#include "regvault/isa.h"

extern char master_key[];
enum { LOAD_ACCESS_FAULT = 5 };

// Evaluates to the cause of the trap that `code` takes, or to 0.
#define TRAP_CAUSE(code, ...)                                                  \
  ({                                                                           \
    uint64_t cause;                                                            \
    __asm__ volatile("csrw scause, zero; lla %0, 1f; csrw stvec, %0;" code     \
                     "; .balign 4; 1: csrr %0, scause"                         \
                     : "=&r"(cause)                                            \
                     : __VA_ARGS__);                                           \
    cause;                                                                     \
  })

static uint64_t load_fault(uintptr_t address) {
  return TRAP_CAUSE("ld zero, 0(%1)", "r"(address));
}

int main(void) {
  CHECK_EQUAL(load_fault((uintptr_t)master_key), LOAD_ACCESS_FAULT);
  CHECK_EQUAL(load_fault((uintptr_t)main & ~7UL), 0);
  // Zero decrypts to a single byte for one master key in 2^56.
  CHECK_EQUAL(TRAP_CAUSE(".4byte %1", "i"(REGVAULT_RISCV_ENCODE(
                                          0, 0, 1, 0, 0, REGVAULT_KEY_M, 0))),
              REGVAULT_RISCV_CAUSE_INTEGRITY);
  return 0;
}

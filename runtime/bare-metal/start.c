// SPDX-License-Identifier: MIT
// Starts a program in M-mode, with fresh keys. Any trap ends it.

#include "machine.h"

#include <regvault/isa.h>
#include <regvault/slots.h>
#include <stddef.h>

// These run before there are keys, or after a check has failed.
#define UNPROTECTED __attribute__((no_sanitize("regvault")))

enum { TRAPPED = 132 }; // as a shell reports SIGILL

extern const struct regvault_slot slots_start[], slots_end[];
int main(void);

__asm__(".pushsection .text.start, \"ax\"\n"
        ".globl _start\n"
        "_start: la t0, 1f\n"
        "        csrw mtvec, t0\n"
        "        la sp, stack_top\n"
        "        tail regvault_start\n"
        ".balign 4\n"
        "1:      la sp, stack_top\n"
        "        csrr a0, mcause\n"
        "        csrr a1, mepc\n"
        "        tail regvault_trapped\n"
        ".popsection");

UNPROTECTED void regvault_trapped(uint64_t cause, uint64_t pc) {
  if (cause == REGVAULT_RISCV_CAUSE_INTEGRITY) {
    machine_print("regvault: integrity check failed");
  } else {
    machine_print("regvault: trap ");
    machine_print_hex(cause);
  }
  machine_print(" at ");
  machine_print_hex(pc);
  machine_print("\n");
  machine_exit(TRAPPED);
}

// Zkr's bits are raw, so each bit of a key is the XOR of two.
__attribute__((always_inline)) static inline uint64_t draw(void) {
  enum { READY = 2, DEAD = 3 };
  uint64_t word = 0;
  for (int drawn = 0; drawn < 8;) {
    uint32_t seed;
    __asm__ volatile("csrrw %0, 0x015, zero" : "=r"(seed));
    if (seed >> 30 == DEAD)
      __builtin_trap();
    if (seed >> 30 == READY)
      word ^= (uint64_t)(uint16_t)seed << drawn++ % 4 * 16;
  }
  return word;
}

__attribute__((noinline)) UNPROTECTED static void load_keys(void) {
#define LOAD(name, number, key, half)                                          \
  __asm__ volatile("csrw " #name ", %0" ::"r"(draw()));
  REGVAULT_RISCV_KERNEL_REGISTERS(LOAD)
}

UNPROTECTED void regvault_start(void) {
  load_keys();
  regvault_apply_slots(slots_start, slots_end);
  machine_exit(main());
}

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((volatile char *)to)[size] = byte;
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  for (size_t done = 0; done < size; done++) {
    size_t i = to < from ? done : size - 1 - done;
    ((volatile char *)to)[i] = ((const char *)from)[i];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size)
    __attribute__((alias("memmove")));

// SPDX-License-Identifier: MIT
// The little that a test needs on a RISC-V CPU which cannot run the C library.

#include <regvault/slots.h>
#include <stddef.h>

const char runtime __asm__(REGVAULT_RUNTIME_SYMBOL_NAME) = 0;

// Exits with main's status. A failed assertion traps.
__asm__(".text; .globl _start, __assert_fail\n"
        "_start: call main; li a7, 93; ecall\n"
        "__assert_fail: unimp");

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((volatile char *)to)[size] = (char)byte;
  return to;
}

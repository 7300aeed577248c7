// SPDX-License-Identifier: MIT
// All that a bare-metal program has, besides memcpy, memmove and memset.

#ifndef REGVAULT_MACHINE_H
#define REGVAULT_MACHINE_H

#include <stdint.h>

static inline void machine_print(const char *text) {
  while (*text)
    *(volatile char *)0x10000000 = *text++;
}

static inline void machine_print_hex(uint64_t value) {
  char text[17];
  text[16] = 0;
  for (int i = 15; i >= 0; i--, value >>= 4)
    text[i] = "0123456789abcdef"[value & 0xf];
  machine_print(text);
}

_Noreturn static inline void machine_exit(uint16_t status) {
  for (;;)
    *(volatile uint32_t *)0x100000 = status ? status << 16 | 0x3333 : 0x5555;
}

#endif

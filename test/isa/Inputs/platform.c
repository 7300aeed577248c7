// SPDX-License-Identifier: MIT
#include "platform.h"

#include <stddef.h>

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, APPLICATION_EXIT = 0x20026 };

void semihosting_call(long operation, const void *argument);

_Noreturn void exit_machine(long status) {
  long block[] = {APPLICATION_EXIT, status};
  for (;;)
    semihosting_call(SYS_EXIT, block);
}

void print(const char *text) { semihosting_call(SYS_WRITE0, text); }

void print_hex(uint64_t value) {
  char text[17] = {0};
  for (int i = 15; i >= 0; i--, value >>= 4)
    text[i] = "0123456789abcdef"[value & 0xf];
  print(text);
}

void check_failed(const char *what, uint64_t actual, uint64_t expected) {
  print(what);
  print(" is ");
  print_hex(actual);
  print(", not ");
  print_hex(expected);
  print("\n");
  exit_machine(1);
}

static int serial_port_has_input(void) {
#ifdef __riscv
  return *(volatile uint8_t *)0x10000005 & 1; // 16550 line status
#else
  return !(*(volatile uint32_t *)0x09000018 & 0x10); // PL011 flags
#endif
}

void pause_for_host(void) {
  print("paused\n");
  while (!serial_port_has_input()) {
  }
}

void *memset(void *to, int byte, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = (char)byte;
  return to;
}

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

// SPDX-License-Identifier: MIT
// What a bare-metal test has instead of an operating system.
#ifndef TEST_PLATFORM_H
#define TEST_PLATFORM_H

#define BARE_METAL
#include "check.h"

void print(const char *text);
void print_hex(uint64_t value);

// Tells control_machine.py to go ahead, and waits for a byte on the serial
// port.
void pause_for_host(void);

#endif

// SPDX-License-Identifier: MIT
// What each file of arch/ provides.

#ifndef XOM_ARCH_H
#define XOM_ARCH_H

#include <stdbool.h>
#include <xom.h>

#pragma GCC visibility push(hidden)

struct xom_machine {
  uint8_t arch; // enum xom_arch
  // A run of these is an instruction that traps, wherever it is entered.
  uint8_t trap_byte;
  enum xom_enforcement enforcement;
};

extern const struct xom_machine xom_machine;

uint64_t xom_detect_features(void);
const char *xom_why_unenforced(void);

// Makes every CPU fetch what was just written to the file behind `code`.
enum xom_status xom_sync_code(char *code, size_t size, bool readable);

// Zeroes each register that a C function may leave data in.
void xom_wipe_registers(void);

// Zeroes `size` bytes below the caller's frame, but none below `limit`. It has
// no frame of its own, whose gaps would keep their old contents.
void xom_wipe_stack(size_t size, uintptr_t limit);

#pragma GCC visibility pop

#endif

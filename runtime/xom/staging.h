// SPDX-License-Identifier: MIT
// The process's one lock, and the buffer where stubs are put together under it.

#ifndef XOM_STAGING_H
#define XOM_STAGING_H

#include "derive.h"

#include <stdbool.h>
#include <xom/template.h>

// Locked in memory, and left out of core dumps and of children.
struct xom_staging {
  uint8_t secrets[XOM_MAX_KEY_SIZE];
  uint8_t code[XOM_MAX_STUBS * XOM_MAX_CODE_SIZE];
  // False in a child that fork()'s handlers did not see.
  bool ours;
};

// Returns false in such a child, where the pool must not be touched. Either
// way, xom_unlock follows.
bool xom_lock(void);
void xom_unlock(void);

// Under the lock: the buffer, if the process may make stubs.
enum xom_status xom_find_staging(struct xom_staging **found);

#endif

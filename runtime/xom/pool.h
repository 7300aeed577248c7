// SPDX-License-Identifier: MIT
// Slots of execute-only memory. An arena is a region cut into slots of one
// size.

#ifndef XOM_POOL_H
#define XOM_POOL_H

#include <stdbool.h>
#include <xom.h>

// A slot lies within one such page, or starts at one.
enum { XOM_PAGE = 4096 };
// Every slot's size and offset are multiples of this.
enum { XOM_SLOT_UNIT = 128 };

// The caller serialises these, and fork().

// Copies `code` into a slot of whole `unit`s, where traps follow it.
enum xom_status xom_pool_store(const void *code, size_t size, size_t unit,
                               struct xom_arena **arena, const char **slot);
// `address` is any in the slot.
void xom_pool_release(struct xom_arena *arena, const char *address);

void xom_pool_before_fork(void);
void xom_pool_after_fork(bool in_child);

#endif

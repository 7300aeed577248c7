// SPDX-License-Identifier: MIT

#include "pool.h"
#include "enforcement.h"
#include "error.h"
#include "options.h"
#include "region.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <unistd.h>

// No x86 instruction is this long, so none can take in a neighbour's bytes.
enum { MIN_TRAPS = 16 };
enum { MIN_ARENA = 16 << 10, MAX_ARENA = 4 << 20 };
_Static_assert(MAX_ARENA / XOM_SLOT_UNIT <= UINT16_MAX,
               "slot numbers must fit");

struct xom_arena {
  struct xom_region region;
  TAILQ_ENTRY(xom_arena) in_pool, in_waiting;
  // Slots come in rows of whole pages.
  uint32_t slot_size, row_size, row_slots;
  uint32_t slots, free_count;
  // How many at the top of `free` are still to be wiped.
  uint32_t unwiped;
  uint16_t free[];
};

static TAILQ_HEAD(, xom_arena) pool = TAILQ_HEAD_INITIALIZER(pool);
// Arenas with unwiped slots, which a child may be using.
static TAILQ_HEAD(, xom_arena) waiting = TAILQ_HEAD_INITIALIZER(waiting);

static bool is_empty(const struct xom_arena *arena) {
  return arena->free_count == arena->slots;
}

static size_t slot_offset(const struct xom_arena *arena, uint32_t slot) {
  return slot / arena->row_slots * arena->row_size +
         slot % arena->row_slots * arena->slot_size;
}

static enum xom_status open_arena(size_t slot_size, size_t size,
                                  struct xom_arena **opened) {
  size_t row_size = roundup(slot_size, XOM_PAGE);
  size_t slots = size / row_size * (row_size / slot_size);
  struct xom_arena *arena = malloc(sizeof *arena + slots * sizeof(uint16_t));
  if (!arena)
    return xom_fail_call("malloc");
  *arena = (struct xom_arena){.slot_size = slot_size,
                              .row_size = row_size,
                              .row_slots = row_size / slot_size,
                              .slots = slots,
                              .free_count = slots};
  enum xom_status status = xom_region_open(&arena->region, size);
  if (status) {
    free(arena);
    return status;
  }
  for (size_t i = 0; i < slots; i++)
    arena->free[i] = slots - 1 - i;
  TAILQ_INSERT_HEAD(&pool, arena, in_pool);
  *opened = arena;
  return XOM_OK;
}

static void close_arena(struct xom_arena *arena) {
  TAILQ_REMOVE(&pool, arena, in_pool);
  if (arena->unwiped)
    TAILQ_REMOVE(&waiting, arena, in_waiting);
  xom_region_close(&arena->region);
  free(arena);
}

static void close_empty_arenas(void) {
  for (struct xom_arena *arena = TAILQ_FIRST(&pool), *next; arena;
       arena = next) {
    next = TAILQ_NEXT(arena, in_pool);
    if (is_empty(arena))
      close_arena(arena);
  }
}

// Whether the arena may be written. If so, each free slot has been wiped.
static bool claim(struct xom_arena *arena) {
  if (!xom_region_claim(&arena->region))
    return false;
  while (arena->unwiped) {
    uint32_t slot = arena->free[arena->free_count - arena->unwiped];
    if (xom_region_wipe(&arena->region, slot_offset(arena, slot),
                        arena->slot_size))
      return false;
    if (--arena->unwiped == 0)
      TAILQ_REMOVE(&waiting, arena, in_waiting);
  }
  return true;
}

// One arena a call, in turn, so that the cost does not grow with their number.
static void retry_waiting(void) {
  struct xom_arena *arena = TAILQ_FIRST(&waiting);
  if (arena && !claim(arena)) {
    TAILQ_REMOVE(&waiting, arena, in_waiting);
    TAILQ_INSERT_TAIL(&waiting, arena, in_waiting);
  }
}

// Doubles the room for such slots, or adds what the lock limit leaves.
static enum xom_status grow(size_t slot_size, size_t in_use,
                            struct xom_arena **arena) {
  size_t unit = roundup(slot_size, (size_t)getpagesize());
  size_t size = MIN(MAX(in_use, MIN_ARENA), MAX_ARENA);
  for (;;) {
    size = MAX(size - size % unit, unit);
    enum xom_status status = open_arena(slot_size, size, arena);
    if (status != XOM_ERR_LOCK_LIMIT)
      return status;
    close_empty_arenas();
    if (size == unit)
      return open_arena(slot_size, size, arena);
    size /= 2;
  }
}

static enum xom_status find_room(size_t slot_size, struct xom_arena **found) {
  size_t in_use = 0;
  for (struct xom_arena *arena = TAILQ_FIRST(&pool), *next; arena;
       arena = next) {
    next = TAILQ_NEXT(arena, in_pool);
    if (arena->slot_size != slot_size)
      continue;
    if (arena->free_count != 0 &&
        (arena->region.locked || xom_option(XOM_ALLOW_SWAP)) && claim(arena)) {
      TAILQ_REMOVE(&pool, arena, in_pool);
      TAILQ_INSERT_HEAD(&pool, arena, in_pool);
      *found = arena;
      return xom_check_enforced(arena->region.readable);
    }
    in_use += slot_offset(arena, arena->slots - arena->free_count);
    if (is_empty(arena))
      close_arena(arena);
  }
  return grow(slot_size, in_use, found);
}

enum xom_status xom_pool_store(const void *code, size_t size, size_t unit,
                               struct xom_arena **arena, const char **slot) {
  retry_waiting();
  struct xom_arena *home;
  enum xom_status status = find_room(roundup(size + MIN_TRAPS, unit), &home);
  if (status)
    return status;
  size_t offset = slot_offset(home, home->free[--home->free_count]);
  if ((status = xom_region_write(&home->region, offset, code, size))) {
    xom_pool_release(home, home->region.base + offset);
    return status;
  }
  *arena = home;
  *slot = home->region.base + offset;
  return XOM_OK;
}

// One empty arena of each slot size stays, or a program that makes and frees a
// single key would open one every time.
static void keep_smaller_spare(struct xom_arena *emptied) {
  struct xom_arena *other;
  TAILQ_FOREACH(other, &pool, in_pool) {
    if (other != emptied && other->slot_size == emptied->slot_size &&
        is_empty(other)) {
      close_arena(other->slots > emptied->slots ? other : emptied);
      return;
    }
  }
}

void xom_pool_release(struct xom_arena *arena, const char *address) {
  retry_waiting();
  uint32_t offset = address - arena->region.base;
  arena->free[arena->free_count++] =
      offset / arena->row_size * arena->row_slots +
      offset % arena->row_size / arena->slot_size;
  if (arena->unwiped++ == 0)
    TAILQ_INSERT_TAIL(&waiting, arena, in_waiting);
  bool wiped = claim(arena);
  if (is_empty(arena) && wiped)
    keep_smaller_spare(arena);
  else if (is_empty(arena))
    close_arena(arena);
}

void xom_pool_before_fork(void) {
  struct xom_arena *arena;
  TAILQ_FOREACH(arena, &pool, in_pool) {
    // The new child is not to inherit what an earlier one kept from a wipe.
    if (arena->unwiped)
      claim(arena);
    xom_region_before_fork(&arena->region, !is_empty(arena));
  }
}

void xom_pool_after_fork(bool in_child) {
  struct xom_arena *arena;
  TAILQ_FOREACH(arena, &pool, in_pool)
  xom_region_after_fork(&arena->region, in_child);
  if (in_child)
    close_empty_arenas();
}

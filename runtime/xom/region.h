// SPDX-License-Identifier: MIT
// Execute-only memory: pages of /dev/xom or, on a stock kernel, of a memory
// file. They are mapped for execution, and written through a descriptor or a
// window. That changes no mapping, so the stubs beside a write go on running.
//
// fork() shares the pages. Only the process that made them can write, and it
// holds back until no child has them.

#ifndef XOM_REGION_H
#define XOM_REGION_H

#include "descriptor.h"

#include <xom.h>

struct xom_region {
  char *base;
  size_t size;
  // Nothing enforces the protection.
  bool readable;
  bool locked, in_device;
  // At most one of these. A child has neither, and the program may close the
  // descriptor.
  char *window;
  struct xom_descriptor writer;
  // After a fork: an empty file, on which each child holds a lock.
  struct xom_descriptor borrowers;
  // In a child: a mapping of that file. It keeps the lock until it goes, at the
  // latest with exec or exit, whatever descriptors the child closes.
  void *loan;
};

// Locks pages in memory, unless they are over the limit and swap is allowed.
enum xom_status xom_lock_pages(void *pages, size_t size, bool *locked);

// The region starts full of traps. `size` is a multiple of the page size.
enum xom_status xom_region_open(struct xom_region *region, size_t size);
void xom_region_close(struct xom_region *region);

// Whether this process may write now. Ask before each write or wipe.
bool xom_region_claim(struct xom_region *region);
enum xom_status xom_region_write(struct xom_region *region, size_t offset,
                                 const void *code, size_t size);
enum xom_status xom_region_wipe(struct xom_region *region, size_t offset,
                                size_t size);

// `lend` says that the region has stubs that the child may use.
void xom_region_before_fork(struct xom_region *region, bool lend);
void xom_region_after_fork(struct xom_region *region, bool in_child);

#endif

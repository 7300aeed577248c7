// SPDX-License-Identifier: MIT
// A way to write stubs with no system call, where there are protection keys: a
// second mapping of their pages, which a thread opens only for one copy.
//
// It is mapped without PROT_READ, because process_vm_readv ignores the keys.

#ifndef XOM_WINDOW_H
#define XOM_WINDOW_H

#include <stddef.h>

// The caller serialises these.

// Maps `file`, or returns null if nothing would guard the mapping. No child
// inherits it.
char *xom_window_map(int file, size_t size);

// No register holds any of the bytes on the way.
void xom_window_write(char *to, const void *bytes, size_t size);

#endif

// SPDX-License-Identifier: MIT
// Descriptors of memory files. A program may close any descriptor and open a
// log or a socket under its number, so ours carry a mark, checked before use.

#ifndef XOM_DESCRIPTOR_H
#define XOM_DESCRIPTOR_H

#include <stdbool.h>

// It must stay at one address. Zero stands for none.
struct xom_descriptor {
  int number;
};

// Opens the file behind descriptor `number` afresh. Returns as open does.
int xom_reopen(int number, int access);

// Takes over `number`, which may be a failed call's result. Sets errno if
// false.
bool xom_descriptor_adopt(struct xom_descriptor *descriptor, int number);
bool xom_descriptor_is_ours(const struct xom_descriptor *descriptor);
void xom_descriptor_close(struct xom_descriptor *descriptor);

#endif

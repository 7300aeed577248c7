// SPDX-License-Identifier: MIT
// Stubs whose secrets are computed from a key.

#ifndef XOM_DERIVE_H
#define XOM_DERIVE_H

#include <xom.h>

enum { XOM_MAX_STUBS = 4 };

// Writes up to XOM_MAX_KEY_SIZE bytes of secrets, aligned to 64. It runs
// between xom_enter and xom_leave, so it calls stubs with xom_call, and it
// makes none. The registers, and 1 KiB of the stack that it used, are wiped
// after it.
typedef void xom_derive(void *secrets, const void *context);

// Fills `count` templates from the same secrets, at the cost of one. Destroying
// stubs[0] wipes them all. On failure they are zeroed.
enum xom_status xom_stubs_derive(struct xom_stub *stubs,
                                 const struct xom_template *const *templates,
                                 size_t count, xom_derive *derive,
                                 const void *context);

#endif

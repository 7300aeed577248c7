// SPDX-License-Identifier: MIT

#ifndef XOM_ERROR_H
#define XOM_ERROR_H

#include <xom.h>

// Records the particulars for xom_strerror, and returns `status`.
__attribute__((cold, format(printf, 2, 3))) enum xom_status
xom_fail(enum xom_status status, const char *format, ...);

// The same for a system call, from errno.
__attribute__((cold)) enum xom_status xom_fail_call(const char *call);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Equal function pointers at two addresses have different bytes. */
#ifndef _LINUX_REGVAULT_COMPARE_H
#define _LINUX_REGVAULT_COMPARE_H

#include <linux/string.h>

/* !memcmp() for two aligned objects that may hold function pointers. */
#ifdef CONFIG_REGVAULT_FNPTR
bool regvault_equal(const void *a, const void *b, size_t size);
#else
#define regvault_equal(a, b, size) (!memcmp(a, b, size))
#endif

#endif /* _LINUX_REGVAULT_COMPARE_H */

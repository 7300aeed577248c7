/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How keys come from the master key. The tweak separates three domains:
 *
 *   kernel keys   encrypt zero           2 * key + half
 *   user keys     encrypt the seed       USER_DOMAIN + 2 * key + half
 *   thread keys   decrypt a stored word  its address, which has the top bit set
 */
#ifndef _LINUX_REGVAULT_DOMAINS_H
#define _LINUX_REGVAULT_DOMAINS_H

#include <regvault/isa.h>

#define REGVAULT_KERNEL_DOMAIN 0
#define REGVAULT_USER_DOMAIN (2 * REGVAULT_KEY_COUNT)

/* Written to the status register, this erases the user keys. */
#define REGVAULT_KERNEL_BANK \
	(((1 << REGVAULT_KEY_COUNT) - 1) << REGVAULT_STATUS_KERNEL_SHIFT)

#endif /* _LINUX_REGVAULT_DOMAINS_H */

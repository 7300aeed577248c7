/* SPDX-License-Identifier: GPL-2.0-only */
/* The slot table of vmlinux, which the linker script collects. */
#ifndef _SECURITY_REGVAULT_SLOTS_H
#define _SECURITY_REGVAULT_SLOTS_H

#include <regvault/slots.h>

extern const struct regvault_slot __start_regvault_slots[];
extern const struct regvault_slot __stop_regvault_slots[];

#define for_each_kernel_slot(slot)                                        \
	for (slot = __start_regvault_slots; slot < __stop_regvault_slots; \
	     slot++)

#endif /* _SECURITY_REGVAULT_SLOTS_H */

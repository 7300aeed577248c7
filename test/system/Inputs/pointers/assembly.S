/* SPDX-License-Identifier: GPL-2.0-only */
/* Assembly that reads a function pointer, and a table that it wrote itself. */

#include <linux/linkage.h>
#include <asm/regvault-asm.inc>
#include <regvault/asm.h>

SYM_FUNC_START(load_in_assembly)
#ifdef CONFIG_ARM64
	regvault_load_fnptr x0, 0, x0, x1
#else
	regvault_load_fnptr a0, 0, a0, a1
#endif
	ret
SYM_FUNC_END(load_in_assembly)

	.data
	.balign	8
SYM_DATA(assembly_table, .quad load_in_assembly)

/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _ASM_RISCV_XOM_H
#define _ASM_RISCV_XOM_H

#include <linux/string.h>
#include <asm/vector.h>

/*
 * Register clearing, which keeps ra, sp, gp, tp and s0. A struct pt_regs and a
 * guest's context both start with the general registers, by number.
 */
static inline void xom_clear_registers(void *saved, unsigned long *status)
{
	unsigned long *x = saved;

	memset(&x[5], 0, (8 - 5) * sizeof(*x));
	memset(&x[9], 0, (32 - 9) * sizeof(*x));
#ifdef CONFIG_RISCV_ISA_V
	if (*status & SR_VS) {
		__riscv_v_vstate_discard();
		*status |= SR_VS_DIRTY;
	}
#endif
}

#endif /* _ASM_RISCV_XOM_H */

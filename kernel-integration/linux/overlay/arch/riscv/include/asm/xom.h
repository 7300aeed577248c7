/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _ASM_RISCV_XOM_H
#define _ASM_RISCV_XOM_H

#ifdef __ASSEMBLY__

/*
 * Once a trap has saved them: a stub's secrets may be in these, and C would
 * spill them. The others already hold the kernel's values.
 */
.macro xom_forget_registers cause
#ifdef CONFIG_XOM
	li	t0, EXC_SYSCALL
	beq	\cause, t0, .Lxom_kept\@
	.irp reg, a0, a1, a2, a3, a4, a5, a6, a7, t1, t2, t3, t4, t5, t6, s6, s7, s8, s9, s10, s11
	li	\reg, 0
	.endr
.Lxom_kept\@:
#endif
.endm

#else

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

#endif /* __ASSEMBLY__ */
#endif /* _ASM_RISCV_XOM_H */

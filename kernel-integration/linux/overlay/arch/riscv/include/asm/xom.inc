/* SPDX-License-Identifier: GPL-2.0-only */

/*
 * Once a trap has saved them: a stub's secrets may be in these, and C would
 * spill them. The others already hold the kernel's values.
 */
.macro xom_forget_registers cause
#ifdef CONFIG_XOM
	li	t0, EXC_SYSCALL
	beq	\cause, t0, .Lxom_kept\@
	.irp n, 6,7,10,11,12,13,14,15,16,17,22,23,24,25,26,27,28,29,30,31
	li	x\n, 0
	.endr
.Lxom_kept\@:
#endif
.endm

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * RegVault's hooks in the code that suspends a CPU, which wakes with no key but
 * the master. In each, x0 is the struct sleep_stack_data.
 */
#ifndef __ASM_REGVAULT_SUSPEND_INC
#define __ASM_REGVAULT_SUSPEND_INC

#include <asm/regvault-asm.inc>

/* Where cpu_do_suspend keeps sp_el0. */
#define REGVAULT_SUSPENDED_TASK	88
/* The callee-saved registers are sealed elsewhere, so their place is free. */
#define REGVAULT_SUSPEND_TAG	SLEEP_STACK_DATA_CALLEE_REGS

/*
 * System registers, the vector base among them, are saved in clear. The tag is
 * the terminator that a chain of them would have. Changes x15 and x16.
 */
.macro regvault_compute_tag values:vararg
	mov	x15, x0
	.irp	value, \values
	mov	x16, \value
	creck	x16, x15, #0, #7
	eor	x15, x16, \value
	.endr
	mov	x16, xzr
	creck	x16, x15, #0, #7
	mov	x15, xzr
.endm

.macro regvault_tag_system_registers values:vararg
#ifdef CONFIG_REGVAULT
	regvault_compute_tag \values
	str	x16, [x0, #REGVAULT_SUSPEND_TAG]
#endif
.endm

/* Goes after the values are loaded, and before any of them takes effect. */
.macro regvault_check_system_registers values:vararg
#ifdef CONFIG_REGVAULT
	regvault_compute_tag \values
	ldr	x15, [x0, #REGVAULT_SUSPEND_TAG]
	cmp	x15, x16
	mov	x16, xzr
	b.eq	.Ltag_ok\@
	b	regvault_bad_resume
.Ltag_ok\@:
#endif
.endm

/* The wrong task has the wrong key c, and so fails the check above. */
.macro regvault_resume_keys
#ifdef CONFIG_REGVAULT
	mov	x19, x0
	ldr	x0, [x0, #REGVAULT_SUSPENDED_TASK]
	msr	sp_el0, x0
	regvault_start_cpu
	mov	x0, x19
#endif
.endm

#endif /* __ASM_REGVAULT_SUSPEND_INC */

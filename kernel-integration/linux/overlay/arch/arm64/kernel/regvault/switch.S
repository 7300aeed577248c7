/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The context switch. A sleeping task's registers are one chain in its
 * cpu_context, which only that task's key c opens.
 */

#include <linux/linkage.h>
#include <asm/memory.h>
#include <asm/regvault-asm.inc>

frame	.req	x6
tweak	.req	x7
spare	.req	x8

.macro start_chain task
	mov	frame, #THREAD_CPU_CONTEXT
	add	frame, \task, frame
	mov	tweak, frame
.endm

.macro link action, key, value, offset
	regvault_chain_\action \key, \value, \offset, frame, tweak, spare
.endm

/* The links that the unwinder needs come first. */
.macro first_links action, key, pc, stack, record
	link	\action, \key, \pc, REGVAULT_THREAD_PC
	link	\action, \key, \stack, REGVAULT_THREAD_SP
	link	\action, \key, \record, REGVAULT_THREAD_FP
.endm

/* \values stand for x19 to x28. */
.macro other_links action, key, terminator, values:vararg
	.set	.Loffset, REGVAULT_THREAD_X19
	.irp	value, \values
	link	\action, \key, \value, .Loffset
	.set	.Loffset, .Loffset + 8
	.endr
	link	\action, \key, \terminator, REGVAULT_THREAD_END
.endm

#define CALLEE_SAVED x19, x20, x21, x22, x23, x24, x25, x26, x27, x28

/* After a corrupted frame, whose sp is wild. */
.macro empty_stack
	get_current_task x4
	ldr	x4, [x4, #TSK_STACK]
	add	x4, x4, #THREAD_SIZE
	sub	sp, x4, #PT_REGS_SIZE
	add	x29, sp, #S_STACKFRAME
.endm

	.section .noinstr.text, "ax"

/* x0: the previous task, which is also the result; x1: the next task */
SYM_FUNC_START(cpu_switch_to)
	save_and_disable_daif x5
	mov	x4, sp
	start_chain x0
	first_links seal, c, lr, x4, x29
	other_links seal, c, xzr, CALLEE_SAVED

	mov	x2, x0
	mov	x3, x1
	msr	sp_el0, x1
	bl	regvault_load_thread_keys
	mov	x0, x2

	start_chain x3
	first_links open, c, lr, x4, x29
	other_links open, c, x2, CALLEE_SAVED
	cbnz	x2, .Lcorrupted
	mov	sp, x4
	restore_irq x5
	ret

.Lcorrupted:
	empty_stack
	restore_irq x5
	/* Release the run queue's lock. */
	bl	schedule_tail
	bl	regvault_bad_switch_frame
SYM_FUNC_END(cpu_switch_to)

#ifdef CONFIG_CPU_PM
/*
 * A CPU that will lose its state saves the task as if for a switch.
 * x3: where to resume. Keeps x0 and x3.
 */
SYM_FUNC_START(regvault_seal_suspend_frame)
	get_current_task x1
	mov	x4, sp
	start_chain x1
	first_links seal, c, x3, x4, x29
	other_links seal, c, xzr, CALLEE_SAVED
	ret
SYM_FUNC_END(regvault_seal_suspend_frame)

/* Returns from __cpu_suspend_enter() again, with 0. */
SYM_CODE_START(regvault_resume)
	get_current_task x1
	start_chain x1
	first_links open, c, lr, x4, x29
	other_links open, c, x2, CALLEE_SAVED
	cbnz	x2, regvault_bad_resume
	mov	sp, x4
	mov	x0, xzr
	ret

	/* The saved system registers are distrusted, and may not be loaded yet. */
SYM_INNER_LABEL(regvault_bad_resume, SYM_L_GLOBAL)
	empty_stack
	adr_l	x0, vectors
	msr	vbar_el1, x0
	get_current_task x0
	ldr	w0, [x0, #TSK_TI_CPU]
	adr_l	x1, __per_cpu_offset
	ldr	x0, [x1, x0, lsl #3]
	set_this_cpu_offset x0
	isb
	bl	regvault_bad_switch_frame
SYM_CODE_END(regvault_resume)
#endif

/* x0: a new task; x1: its sp; x2, x3: the x19 and x20 that ret_from_fork takes */
SYM_FUNC_START(regvault_seal_first_frame)
	start_chain x0
	adr_l	x4, ret_from_fork
	add	x5, x1, #S_STACKFRAME
	first_links seal, f, x4, x1, x5
	other_links seal, f, xzr, x2, x3, xzr, xzr, xzr, xzr, xzr, xzr, xzr, xzr
	ret
SYM_FUNC_END(regvault_seal_first_frame)

/* x0: a task; x1-x3: where to put its pc, sp and fp, which are not verified */
SYM_FUNC_START(regvault_peek_switch_frame)
	start_chain x0
	first_links open, f, x9, x10, x11
	str	x9, [x1]
	str	x10, [x2]
	str	x11, [x3]
	ret
SYM_FUNC_END(regvault_peek_switch_frame)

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
	/* Start again on an empty stack, and release the run queue's lock. */
	ldr	x4, [x3, #TSK_STACK]
	add	x4, x4, #THREAD_SIZE
	sub	sp, x4, #PT_REGS_SIZE
	add	x29, sp, #S_STACKFRAME
	restore_irq x5
	bl	schedule_tail
	bl	regvault_bad_switch_frame
SYM_FUNC_END(cpu_switch_to)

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

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The context switch. A sleeping task's registers are one chain in its
 * thread_struct, under its own key c, so its keys and its stack change hands
 * together or not at all.
 */

#include <linux/linkage.h>
#include <asm/regvault-asm.inc>
#include <asm/thread_info.h>

/* Every routine here keeps the frame's address and the running tweak in these. */
#define frame	a6
#define tweak	a7

.macro start_chain task
	li	frame, TASK_THREAD_RA
	add	frame, frame, \task
	mv	tweak, frame
.endm

/* The links that the unwinder needs come first. */
.macro first_links action, key, pc, stack, fp
	\action	\key, \pc, TASK_THREAD_RA_RA, frame, tweak
	\action	\key, \stack, TASK_THREAD_SP_RA, frame, tweak
	\action	\key, \fp, TASK_THREAD_S0_RA, frame, tweak
.endm

/* With \fill, that register stands in for s2-s11. */
.macro other_links action, key, first, sum, terminator, fill
	\action	\key, \first, TASK_THREAD_S1_RA, frame, tweak
	.irp	n, 2,3,4,5,6,7,8,9,10,11
	.ifb	\fill
	\action	\key, s\n, (TASK_THREAD_S0_RA + \n * SZREG), frame, tweak
	.else
	\action	\key, \fill, (TASK_THREAD_S0_RA + \n * SZREG), frame, tweak
	.endif
	.endr
	\action	\key, \sum, TASK_THREAD_SUM_RA, frame, tweak
	\action	\key, \terminator, REGVAULT_SWITCH_TERMINATOR, frame, tweak
.endm

/* After a corrupted frame, whose sp is wild. */
.macro empty_stack
	li	t0, REGVAULT_TASK_STACK
	add	t0, t0, tp
	REG_L	sp, (t0)
	li	t0, THREAD_SIZE - PT_SIZE_ON_STACK
	add	sp, sp, t0
	li	s0, 0
.endm

	.section .noinstr.text, "ax"

/* a0: the previous task, which is also the result; a1: the next task */
SYM_FUNC_START(__switch_to)
	li	t0, SR_SUM
	csrrc	t1, CSR_STATUS, t0
	and	t0, t0, t1
	start_chain a0
	first_links regvault_chain_seal, c, ra, sp, s0
	other_links regvault_chain_seal, c, s1, t0, zero

	mv	a2, a0
	mv	tp, a1
	call	regvault_load_thread_keys
	mv	a0, a2

	start_chain tp
	first_links regvault_chain_open, c, ra, sp, s0
	other_links regvault_chain_open, c, s1, t0, t1
	bnez	t1, .Lcorrupted
	csrs	CSR_STATUS, t0
	ret

.Lcorrupted:
	empty_stack
	/* Release the run queue's lock. */
	call	schedule_tail
	call	regvault_bad_switch_frame
SYM_FUNC_END(__switch_to)

#ifdef CONFIG_CPU_PM
/*
 * A hart that loses its state saves the task as if for a switch, with the whole
 * status word. a0: a struct suspend_context, of which only tp is used.
 */
SYM_FUNC_START(regvault_suspend_enter)
	REG_S	tp, SUSPEND_CONTEXT_REGS + PT_TP(a0)
	csrr	t0, CSR_STATUS
	start_chain tp
	first_links regvault_chain_seal, c, ra, sp, s0
	other_links regvault_chain_seal, c, s1, t0, zero
	li	a0, 1
	ret
SYM_FUNC_END(regvault_suspend_enter)

/* Returns from the routine above again, with 0. No key but the master is left. */
SYM_FUNC_START(regvault_resume)
	REG_L	tp, SUSPEND_CONTEXT_REGS + PT_TP(a0)
	regvault_start_hart
	start_chain tp
	first_links regvault_chain_open, c, ra, sp, s0
	other_links regvault_chain_open, c, s1, t0, t1
	bnez	t1, 1f
	csrw	CSR_STATUS, t0
	li	a0, 0
	ret

1:	empty_stack
	lla	t0, handle_exception
	csrw	CSR_TVEC, t0
	csrw	CSR_SCRATCH, zero
	call	regvault_bad_switch_frame
SYM_FUNC_END(regvault_resume)
#endif

/* a0: a new task; a1: its sp; a2, a3: the s0 and s1 that ret_from_fork takes */
SYM_FUNC_START(regvault_seal_first_frame)
	start_chain a0
	lla	t0, ret_from_fork
	first_links regvault_chain_seal, f, t0, a1, a2
	other_links regvault_chain_seal, f, a3, zero, zero, zero
	ret
SYM_FUNC_END(regvault_seal_first_frame)

/*
 * a0: a task; a1-a3: where to put its pc, sp and fp. They are not verified: the
 * task may be waking up, and an unwinder must expect garbage anyway.
 */
SYM_FUNC_START(regvault_peek_switch_frame)
	start_chain a0
	first_links regvault_chain_open, f, t0, t1, t2
	REG_S	t0, (a1)
	REG_S	t1, (a2)
	REG_S	t2, (a3)
	ret
SYM_FUNC_END(regvault_peek_switch_frame)

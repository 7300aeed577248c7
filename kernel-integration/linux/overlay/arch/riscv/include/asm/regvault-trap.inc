/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Traps from kernel mode, whose frames are sealed as one chain under key c.
 *
 * Memory is distrusted, so which way a trap returns never depends on it: a trap
 * from the kernel enters and leaves through regvault_kernel_trap, and every
 * other path ends in ret_from_exception, which then only returns to user mode.
 *
 * The chain fills a second pt_regs above the one that handlers get. That one is
 * only a view, which the return never reads, and most of it is not filled in.
 *
 * Three registers need no link. sp is the chain's first tweak, tp stays in its
 * register and selects the key, and gp is a constant; it carries the tweak.
 */
#ifndef _ASM_RISCV_REGVAULT_TRAP_INC
#define _ASM_RISCV_REGVAULT_TRAP_INC

#include <asm/regvault-asm.inc>
#include <asm/thread_info.h>

#ifdef CONFIG_REGVAULT_CONTEXT

#define REGVAULT_TRAP_FRAME_SIZE (2 * PT_SIZE_ON_STACK)

#define SEALED(field)	(PT_SIZE + (field))
#define SEALED_END	SEALED(PT_BADADDR)

/*
 * The chain is epc, status, these registers, then a zero. Expands
 * "\action register, its offset in pt_regs".
 */
.macro for_each_sealed_register action
	.irp	n, 1,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\action	x\n, (\n * SZREG)
	.endr
.endm

.macro seal_trap_register register, field
	regvault_chain_seal c, \register, SEALED(\field), sp, gp
.endm

.macro open_trap_register register, field
	regvault_chain_open c, \register, SEALED(\field), sp, gp
.endm

.macro clear_trap_register register, field
	li	\register, 0
.endm

/* new_vmalloc_check saves a0-a2 in memory: give it zeros to save. */
.macro regvault_hide_arguments
	csrw	scrscratch0, a0
	csrw	scrscratch1, a1
	csrw	scrscratch2, a2
	li	a0, 0
	li	a1, 0
	li	a2, 0
.endm

.macro regvault_restore_arguments
	csrr	a0, scrscratch0
	csrr	a1, scrscratch1
	csrr	a2, scrscratch2
.endm

/* sscratch holds the kernel's tp, which leaves tp free until the last link. */
.macro seal_trap_frame
	mv	gp, sp
	csrr	tp, CSR_EPC
	REG_S	tp, PT_EPC(sp)
	seal_trap_register tp, PT_EPC
	li	tp, SR_SUM | SR_FS_VS
	csrrc	tp, CSR_STATUS, tp
	REG_S	tp, PT_STATUS(sp)
	seal_trap_register tp, PT_STATUS
	for_each_sealed_register seal_trap_register
	regvault_chain_finish c, SEALED_END, sp, gp
	csrrw	tp, CSR_SCRATCH, zero
	load_global_pointer

	/* For handlers and the unwinder. The return reads none of these. */
	REG_S	s0, PT_S0(sp)
	REG_S	gp, PT_GP(sp)
	REG_S	tp, PT_TP(sp)
	addi	t0, sp, REGVAULT_TRAP_FRAME_SIZE
	REG_S	t0, PT_SP(sp)
	csrr	t0, CSR_TVAL
	REG_S	t0, PT_BADADDR(sp)
	csrr	t0, CSR_CAUSE
	REG_S	t0, PT_CAUSE(sp)
	/* Tells regvault_open_registers() that this frame is sealed. */
	REG_S	sp, PT_ORIG_A0(sp)

	/* The handler would save whatever is left in a register. */
	for_each_sealed_register clear_trap_register
.endm

.macro call_trap_handler
	csrr	t0, CSR_CAUSE
	lla	t1, do_irq
	bltz	t0, 1f
	slli	t0, t0, RISCV_LGPTR
	lla	t1, excp_vect_table
	add	t0, t0, t1
	lla	t1, do_trap_unknown
	lla	t2, excp_vect_table_end
	bgeu	t0, t2, 1f
	REG_L	t1, 0(t0)
1:	mv	a0, sp
	jalr	t1
.endm

/* Reads each word once. The status word could unmask interrupts, so it waits. */
.macro open_trap_frame
	REG_S	zero, PT_ORIG_A0(sp)
	/* Drop any load reservation, as ret_from_exception does. */
	REG_L	t0, PT_EPC(sp)
	REG_SC	zero, t0, PT_EPC(sp)

	mv	gp, sp
	open_trap_register t0, PT_EPC
	csrw	CSR_EPC, t0
	open_trap_register t0, PT_STATUS
	csrw	scrscratch0, t0
	for_each_sealed_register open_trap_register
	csrw	scrscratch1, tp
	regvault_chain_open c, tp, SEALED_END, sp, gp
	mv	gp, tp
	csrr	tp, scrscratch1
	beqz	gp, 1f
	load_global_pointer
	mv	a0, sp
	li	s0, 0
	call	regvault_bad_trap_frame
1:	csrr	gp, scrscratch0
	csrw	CSR_STATUS, gp
	load_global_pointer
.endm

/* The whole of a trap from kernel mode, after new_vmalloc_check. */
.macro regvault_kernel_trap
	regvault_restore_arguments
#ifdef CONFIG_VMAP_STACK
	addi	gp, sp, -REGVAULT_TRAP_FRAME_SIZE
	srli	gp, gp, THREAD_SHIFT
	andi	gp, gp, 1
	beqz	gp, 1f
	load_global_pointer
	REG_S	sp, TASK_TI_KERNEL_SP(tp)
	j	handle_kernel_stack_overflow
1:
#endif
	addi	sp, sp, -REGVAULT_TRAP_FRAME_SIZE
	seal_trap_frame
	call_trap_handler
	open_trap_frame
	addi	sp, sp, REGVAULT_TRAP_FRAME_SIZE
	sret
.endm

/* Follows each read of a user frame's status word, so that no edit slips by. */
.macro regvault_check_user_status status
	andi	t0, \status, SR_SPP | SR_SIE
	beqz	t0, .Luser_status_ok\@
	mv	a0, sp
	li	s0, 0
	call	regvault_bad_user_frame
.Luser_status_ok\@:
.endm

#else /* CONFIG_REGVAULT_CONTEXT */

.macro regvault_hide_arguments
.endm
.macro regvault_restore_arguments
.endm
.macro regvault_kernel_trap
.endm
.macro regvault_check_user_status status
.endm

#endif /* CONFIG_REGVAULT_CONTEXT */

#endif /* _ASM_RISCV_REGVAULT_TRAP_INC */

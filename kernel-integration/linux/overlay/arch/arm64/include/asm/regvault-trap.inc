/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Exceptions from kernel mode, whose registers are sealed as one chain under
 * key c: x0 to x30, ELR, SPSR, then a zero.
 *
 * Memory is distrusted, so which way an exception returns never depends on it:
 * the vector decides, and ret_to_user then only returns to EL0.
 *
 * Two registers need no link. sp is the chain's first tweak, and sp_el0, the
 * current task, stays in its register and selects the key.
 */
#ifndef __ASM_REGVAULT_TRAP_INC
#define __ASM_REGVAULT_TRAP_INC

#include <asm/regvault-asm.inc>

#ifdef CONFIG_REGVAULT_CONTEXT

#define SEALED_X(n)	(PT_REGS_SIZE + 8 * (n))
#define SEALED_PC	(PT_REGS_SIZE + REGVAULT_TAIL_PC)
#define SEALED_PSTATE	(PT_REGS_SIZE + REGVAULT_TAIL_PSTATE)
#define SEALED_END	(PT_REGS_SIZE + REGVAULT_TAIL_END)

/* The chain needs x0 to x2, which wait in the scratch registers meanwhile. */
.macro for_each_parked_register action
	\action	crscratch0_el1, SEALED_X(0)
	\action	crscratch1_el1, SEALED_X(1)
	\action	crscratch2_el1, SEALED_X(2)
.endm

#define IN_PLACE	3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30

.macro seal_link value, offset
	regvault_chain_seal c, \value, \offset, sp, x0, x1
.endm

.macro open_link value, offset
	regvault_chain_open c, \value, \offset, sp, x0, x1
.endm

.macro seal_system_register register, offset
	mrs	x2, \register
	seal_link x2, \offset
.endm

.macro open_system_register register, offset
	open_link x2, \offset
	msr	\register, x2
.endm

/* Starts kernel_entry, which then finds only zeros and x29 to save. */
.macro regvault_seal_frame
	sub	sp, sp, #REGVAULT_TAIL_SIZE
	msr	crscratch0_el1, x0
	msr	crscratch1_el1, x1
	msr	crscratch2_el1, x2

	mov	x0, sp
	str	x0, [sp, #REGVAULT_S_SEAL_MARK]
	for_each_parked_register seal_system_register
	.irp	n, IN_PLACE
	seal_link x\n, SEALED_X(\n)
	.endr
	seal_system_register elr_el1, SEALED_PC
	seal_system_register spsr_el1, SEALED_PSTATE
	regvault_chain_finish c, SEALED_END, sp, x0, x1

	.irp	n, 0,1,2,IN_PLACE
	.if	\n != 29
	mov	x\n, xzr
	.endif
	.endr
.endm

/* Stands in for kernel_exit. Reads each word once, and verifies before eret. */
.macro regvault_return_to_kernel
	disable_daif
	str	xzr, [sp, #REGVAULT_S_SEAL_MARK]

	mov	x0, sp
	for_each_parked_register open_system_register
	.irp	n, IN_PLACE
	open_link x\n, SEALED_X(\n)
	.endr
	open_system_register elr_el1, SEALED_PC
	open_system_register spsr_el1, SEALED_PSTATE
	open_link x2, SEALED_END
	cbnz	x2, .Lcorrupted\@

	mrs	x0, crscratch0_el1
	mrs	x1, crscratch1_el1
	mrs	x2, crscratch2_el1
	add	sp, sp, #PT_REGS_SIZE + REGVAULT_TAIL_SIZE
	alternative_insn nop, "dmb sy", ARM64_WORKAROUND_1508412
	eret
	sb

.Lcorrupted\@:
	mov	x0, sp
	regvault_report regvault_bad_trap_frame
.endm

/* Follows the one read of a user frame's pstate: EL0, and nothing masked. */
.macro regvault_check_user_pstate pstate, tmp
	mov	\tmp, #PSR_MODE_MASK | PSR_A_BIT | PSR_I_BIT | PSR_F_BIT
	tst	\pstate, \tmp
	b.eq	.Luser_pstate_ok\@
	mov	x0, sp
	regvault_report regvault_bad_user_frame
.Luser_pstate_ok\@:
.endm

#else /* CONFIG_REGVAULT_CONTEXT */

.macro regvault_seal_frame
.endm
.macro regvault_return_to_kernel
.endm
.macro regvault_check_user_pstate pstate, tmp
.endm

#endif /* CONFIG_REGVAULT_CONTEXT */

.macro regvault_selftest_label name
#ifdef CONFIG_REGVAULT_SELFTEST
SYM_INNER_LABEL(\name, SYM_L_GLOBAL)
#endif
.endm

#endif /* __ASM_REGVAULT_TRAP_INC */

/* SPDX-License-Identifier: GPL-2.0-only */
/* The steps of the self-test's cases that C cannot express. */

#include <linux/linkage.h>
#include <asm/regvault-asm.inc>

#define SAVE_AREA	(14 * SZREG)

/* a0: an address; a1: a frame pointer. Returns it as this thread would save it. */
SYM_FUNC_START(regvault_encrypt_return)
#ifdef CONFIG_REGVAULT_RETURN
	cretk	a0, a0, a1, 0, 7
#endif
	ret
SYM_FUNC_END(regvault_encrypt_return)

.macro callee_saved_registers action
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11
	\action	s\n, \n * SZREG(sp)
	.endr
	\action	ra, 12 * SZREG(sp)
.endm

/* With a0 these are 27, so the xor of equal values is that value. */
#define MARKED	ra,t0,t1,t2,t3,t4,t5,t6,a1,a2,a3,a4,a5,a6,a7,s1,s2,s3,s4,s5,s6,s7,s8,s9,s10,s11

/*
 * Takes one pending interrupt with ~a0 in every register, and zero in s0, the
 * frame pointer. Returns the xor of them all afterwards. Call it masked.
 */
SYM_FUNC_START(regvault_take_interrupt)
	regvault_encrypt_ra
	addi	sp, sp, -SAVE_AREA
	callee_saved_registers REG_S
	not	a0, a0
	.irp	register, MARKED
	mv	\register, a0
	.endr
	li	s0, 0

	wfi
	csrsi	CSR_STATUS, SR_SIE
SYM_INNER_LABEL(regvault_interrupted_here, SYM_L_GLOBAL)
	csrci	CSR_STATUS, SR_SIE

	.irp	register, s0,MARKED
	xor	a0, a0, \register
	.endr
	callee_saved_registers REG_L
	addi	sp, sp, SAVE_AREA
	regvault_decrypt_ra
	ret
SYM_FUNC_END(regvault_take_interrupt)

/* a0: a user frame. Leaves the kernel as the end of a system call does. */
SYM_FUNC_START(regvault_return_through)
	mv	sp, a0
	tail	ret_from_exception
SYM_FUNC_END(regvault_return_through)

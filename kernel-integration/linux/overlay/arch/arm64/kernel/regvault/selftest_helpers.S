/* SPDX-License-Identifier: GPL-2.0-only */
/* The self-test's steps that need exact control of the registers. */

#include <linux/linkage.h>
#include <asm/regvault-asm.inc>

#define SAVE_AREA	112
#define SAVED_MARKER	96
#define DAIF_IF		((PSR_I_BIT | PSR_F_BIT) >> 6)

/* x0: an address; x1: a frame record. Returns it as this thread would save it. */
SYM_FUNC_START(regvault_encrypt_return)
#ifdef CONFIG_REGVAULT_RETURN
	cretk	x0, x1, #0, #7
#endif
	ret
SYM_FUNC_END(regvault_encrypt_return)

.macro callee_saved_registers action
	\action	x29, x30, [sp]
	\action	x19, x20, [sp, #16]
	\action	x21, x22, [sp, #32]
	\action	x23, x24, [sp, #48]
	\action	x25, x26, [sp, #64]
	\action	x27, x28, [sp, #80]
.endm

#define MARKED	1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,30

/*
 * Takes one pending interrupt with ~x0 in every register but x29, which is
 * zero. Returns that value, less the bits that changed. Call it masked.
 */
SYM_FUNC_START(regvault_take_interrupt)
	regvault_encrypt_lr x17, SAVE_AREA
	sub	sp, sp, #SAVE_AREA
	callee_saved_registers stp
	str	x0, [sp, #SAVED_MARKER]
	mvn	x0, x0
	.irp	n, MARKED
	mov	x\n, x0
	.endr
	mov	x29, xzr

	wfi
	msr	daifclr, #DAIF_IF
SYM_INNER_LABEL(regvault_interrupted_here, SYM_L_GLOBAL)
	msr	daifset, #DAIF_IF

	/* Thirty equal values cancel out. */
	.irp	n, 29,MARKED
	eor	x0, x0, x\n
	.endr
	ldr	x1, [sp, #SAVED_MARKER]
	eon	x0, x0, x1
	callee_saved_registers ldp
	add	sp, sp, #SAVE_AREA
	regvault_decrypt_lr x17, SAVE_AREA
	ret
SYM_FUNC_END(regvault_take_interrupt)

/* x0: a user frame. The way out expects the current task in x28. */
SYM_FUNC_START(regvault_return_through)
	mov	sp, x0
	get_current_task x28
	b	regvault_ret_to_user
SYM_FUNC_END(regvault_return_through)

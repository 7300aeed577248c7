/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads and changes the registers of a trap frame. Each sealed word is read once
 * and sealed again from a register: sealing a clear copy from memory would
 * launder any edit made to it in between.
 */

#include <linux/export.h>
#include <linux/linkage.h>
#include <asm/regvault-trap.inc>

#define frame		a0
#define wanted		a1
#define destination	a1
#define value		a2
#define word		t0
#define old_tweak	t1
#define new_tweak	t2

.macro read_link register, field
	regvault_chain_open c, word, SEALED(\field), frame, old_tweak
	li	t3, \field
	bne	wanted, t3, 1f
	mv	value, word
1:
.endm

.macro rewrite_link register, field
	regvault_chain_open c, word, SEALED(\field), frame, old_tweak
	li	t3, \field
	bne	wanted, t3, 1f
	mv	word, value
1:	regvault_chain_seal c, word, SEALED(\field), frame, new_tweak
.endm

.macro copy_link register, field
	regvault_chain_open c, word, SEALED(\field), frame, old_tweak
	REG_S	word, \field(destination)
.endm

/*
 * A user frame ends its stack. Its status word is writable, so that only breaks
 * the tie with a frame on an interrupt stack that is not aligned to its size.
 */
.macro skip_user_frame label
	addi	t0, frame, PT_SIZE_ON_STACK
	slli	t0, t0, 64 - THREAD_SHIFT
	bnez	t0, .Lkernel_frame\@
	REG_L	t0, PT_STATUS(frame)
	andi	t0, t0, SR_SPP
	beqz	t0, \label
.Lkernel_frame\@:
.endm

.macro walk_and_verify action
	mv	old_tweak, frame
	\action	epc, PT_EPC
	\action	status, PT_STATUS
	for_each_sealed_register \action
	regvault_chain_open c, word, SEALED_END, frame, old_tweak
	beqz	word, 1f
	tail	regvault_bad_trap_frame
1:
.endm

	.section .noinstr.text, "ax"

/* A register that has no link is read from pt_regs. */
SYM_FUNC_START(regvault_get_register)
	add	value, frame, wanted
	REG_L	value, (value)
	skip_user_frame 2f
	walk_and_verify read_link
2:	mv	a0, value
	ret
SYM_FUNC_END(regvault_get_register)
EXPORT_SYMBOL_GPL(regvault_get_register)

/* The new chain gets its terminator only once the old one has proved whole. */
SYM_FUNC_START(regvault_set_register)
	add	t0, frame, wanted
	REG_S	value, (t0)
	skip_user_frame 2f
	mv	new_tweak, frame
	walk_and_verify rewrite_link
	regvault_chain_finish c, SEALED_END, frame, new_tweak
2:	ret
SYM_FUNC_END(regvault_set_register)
EXPORT_SYMBOL_GPL(regvault_set_register)

SYM_FUNC_START(regvault_read_frame)
	skip_user_frame 2f
	walk_and_verify copy_link
	addi	t0, frame, REGVAULT_TRAP_FRAME_SIZE
	REG_S	t0, PT_SP(destination)
	REG_S	gp, PT_GP(destination)
	REG_S	tp, PT_TP(destination)
2:	ret
SYM_FUNC_END(regvault_read_frame)

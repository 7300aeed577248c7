/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads and changes a register of a sealed trap frame. Each word is read once
 * and only ever decrypted into a register: a clear copy that was sealed again
 * later would launder any edit made to it in between.
 */

#include <linux/linkage.h>
#include <asm/regvault-trap.inc>

#define frame		a0
#define wanted		a1
#define value		a2
#define word		t0
#define old_tweak	t1
#define new_tweak	t2

.macro read_link register, field, sealed
	regvault_chain_open c, word, \sealed, frame, old_tweak
	li	t3, \field
	bne	wanted, t3, 1f
	mv	value, word
1:
.endm

.macro rewrite_link register, field, sealed
	regvault_chain_open c, word, \sealed, frame, old_tweak
	li	t3, \field
	bne	wanted, t3, 1f
	mv	word, value
1:	regvault_chain_seal c, word, \sealed, frame, new_tweak
.endm

.macro walk_and_verify action
	mv	old_tweak, frame
	\action	epc, PT_EPC, SEALED_EPC
	\action	status, PT_STATUS, SEALED_STATUS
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
	walk_and_verify read_link
	mv	a0, value
	ret
SYM_FUNC_END(regvault_get_register)

/* The new chain gets its terminator only once the old one has proved whole. */
SYM_FUNC_START(regvault_set_register)
	mv	new_tweak, frame
	walk_and_verify rewrite_link
	regvault_chain_finish c, SEALED_END, frame, new_tweak
	ret
SYM_FUNC_END(regvault_set_register)

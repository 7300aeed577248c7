/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every use of the master key. A result goes straight into a key register with
 * interrupts masked, and is then wiped; storing one would make an oracle.
 *
 * The tweak separates three domains:
 *
 *   kernel keys   encrypt zero           2 * key + half
 *   user keys     encrypt the seed       USER_DOMAIN + 2 * key + half
 *   thread keys   decrypt a stored word  its address, which has the top bit set
 *
 * These routines use no stack, so they can run between two threads. They change
 * only t0-t3, unless they say otherwise.
 */

#include <linux/linkage.h>
#include <asm/regvault-asm.inc>

#define KERNEL_DOMAIN	0
#define USER_DOMAIN	(2 * REGVAULT_KEY_COUNT)
#define KERNEL_BANK	(((1 << REGVAULT_KEY_COUNT) - 1) << REGVAULT_STATUS_KERNEL_SHIFT)

.macro mask_interrupts
	csrrci	t3, CSR_STATUS, SR_SIE
.endm

.macro wipe_and_restore_interrupts
	li	t0, 0
	li	t1, 0
	andi	t3, t3, SR_SIE
	csrs	CSR_STATUS, t3
.endm

.macro derive_key register, tweak, low, high
	li	t0, \tweak
	cremk	t0, \low, t0, 0, 7
	csrw	\register\()l, t0
	li	t0, \tweak + 1
	cremk	t0, \high, t0, 0, 7
	csrw	\register\()h, t0
.endm

.macro derive_bank prefix, domain, low, high
	derive_key \prefix\()tkey, (\domain + 2 * REGVAULT_KEY_T), \low, \high
	derive_key \prefix\()akey, (\domain + 2 * REGVAULT_KEY_A), \low, \high
	derive_key \prefix\()bkey, (\domain + 2 * REGVAULT_KEY_B), \low, \high
	derive_key \prefix\()ckey, (\domain + 2 * REGVAULT_KEY_C), \low, \high
	derive_key \prefix\()dkey, (\domain + 2 * REGVAULT_KEY_D), \low, \high
	derive_key \prefix\()ekey, (\domain + 2 * REGVAULT_KEY_E), \low, \high
	derive_key \prefix\()fkey, (\domain + 2 * REGVAULT_KEY_F), \low, \high
.endm

.macro thread_state register
	li	\register, REGVAULT_TASK_STATE
	add	\register, \register, tp
.endm

	.section .noinstr.text, "ax"

/*
 * The same keys on every hart, from nothing that is in memory. Its t and c
 * serve only until the first thread's keys can be unwrapped.
 */
SYM_FUNC_START(regvault_derive_kernel_keys)
	mask_interrupts
	derive_bank scr, KERNEL_DOMAIN, zero, zero
	wipe_and_restore_interrupts
	ret
SYM_FUNC_END(regvault_derive_kernel_keys)

/* Gives user mode the current thread's keys, or none if it has used none. */
SYM_FUNC_START(regvault_load_user_keys)
	thread_state t2
	lbu	t0, REGVAULT_USES_USER_KEYS(t2)
	bnez	t0, 1f
	li	t0, KERNEL_BANK
	csrw	scrstatus, t0
	ret

1:	mask_interrupts
	ld	t1, REGVAULT_USER_SEED(t2)
	ld	t2, REGVAULT_USER_SEED + 8(t2)
	derive_bank scru, USER_DOMAIN, t1, t2
	wipe_and_restore_interrupts
	ret
SYM_FUNC_END(regvault_load_user_keys)

.macro write_key_if number, register
	li	t2, \number
	bne	a1, t2, 1f
	csrw	\register\()l, t0
	csrw	\register\()h, t1
1:
.endm

/* a0: a struct regvault_wrapped_key; a1: the number of the key to set */
SYM_FUNC_START(regvault_unwrap_key)
	mask_interrupts
	ld	t0, (a0)
	crdmk	t0, t0, a0, 0, 7
	addi	t2, a0, 8
	ld	t1, (t2)
	crdmk	t1, t1, t2, 0, 7
	write_key_if REGVAULT_KEY_T, scrtkey
	write_key_if REGVAULT_KEY_C, scrckey
	write_key_if REGVAULT_KEY_F, scrfkey
	wipe_and_restore_interrupts
	ret
SYM_FUNC_END(regvault_unwrap_key)

/* Loads the keys of the thread in tp. Also changes a0, a1, t4 and t5. */
SYM_FUNC_START(regvault_load_thread_keys)
	mv	t4, ra
	thread_state t5
	addi	a0, t5, REGVAULT_RETURN_KEY
	li	a1, REGVAULT_KEY_T
	call	regvault_unwrap_key
	addi	a0, t5, REGVAULT_CONTEXT_KEY
	li	a1, REGVAULT_KEY_C
	call	regvault_unwrap_key
	mv	ra, t4
	tail	regvault_load_user_keys
SYM_FUNC_END(regvault_load_thread_keys)

/* For the unwinder. a0: a stored return address; a1: its frame pointer */
	.irp	key, t, f
SYM_FUNC_START(regvault_decrypt_with_\key)
	crd\key\()k a0, a0, a1, 0, 7
	ret
SYM_FUNC_END(regvault_decrypt_with_\key)
	.endr

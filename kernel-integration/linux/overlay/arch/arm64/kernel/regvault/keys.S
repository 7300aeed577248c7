/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every use of the master key. A result goes straight into a key register with
 * exceptions masked, and is then wiped; storing one would make an oracle.
 *
 * These routines use no stack, so they can run between two threads. They change
 * only x9-x13, unless they say otherwise.
 */

#include <linux/linkage.h>
#include <linux/regvault_domains.h>
#include <asm/regvault-asm.inc>

.macro mask_exceptions
	save_and_disable_daif x13
.endm

.macro wipe_and_restore_exceptions
	mov	x9, xzr
	mov	x10, xzr
	isb
	restore_irq x13
.endm

.macro derive_half register, tweak, seed
	mov	x9, \seed
	mov	x10, #\tweak
	cremk	x9, x10, #0, #7
	msr	\register, x9
.endm

.macro derive_key prefix, letter, number, domain, low, high
	.if	\number != REGVAULT_KEY_M
	derive_half \prefix\letter\()keylo_el1, (\domain + 2 * \number), \low
	derive_half \prefix\letter\()keyhi_el1, (\domain + 2 * \number + 1), \high
	.endif
.endm

#define DERIVE(letter, LETTER, number) derive_key \prefix, letter, number, \domain, \low, \high;

.macro derive_bank prefix, domain, low, high
	REGVAULT_KEYS(DERIVE)
.endm

.macro current_thread register
	mrs	\register, sp_el0
	mov	x9, #THREAD_CPU_CONTEXT
	add	\register, \register, x9
.endm

	.section .noinstr.text, "ax"

/*
 * The same keys on every CPU, from nothing that is in memory. Its t and c serve
 * only until the first thread's keys are unwrapped.
 */
SYM_FUNC_START(regvault_derive_kernel_keys)
	mask_exceptions
	derive_bank cr, REGVAULT_KERNEL_DOMAIN, xzr, xzr
	wipe_and_restore_exceptions
	ret
SYM_FUNC_END(regvault_derive_kernel_keys)

/* Gives user mode the current thread's keys, or none if it has used none. */
SYM_FUNC_START(regvault_load_user_keys)
	current_thread x12
	ldrb	w9, [x12, #REGVAULT_USES_USER_KEYS]
	cbnz	w9, 1f
	mov	x9, #REGVAULT_KERNEL_BANK
	msr	crstatus_el1, x9
	ret

1:	mask_exceptions
	ldp	x11, x12, [x12, #REGVAULT_USER_SEED]
	derive_bank cru, REGVAULT_USER_DOMAIN, x11, x12
	wipe_and_restore_exceptions
	ret
SYM_FUNC_END(regvault_load_user_keys)

.macro write_key_if number, letter
	cmp	w1, #\number
	b.ne	1f
	msr	cr\letter\()keylo_el1, x9
	msr	cr\letter\()keyhi_el1, x10
1:
.endm

/* x0: a struct regvault_wrapped_key; w1: the number of the key to set */
SYM_FUNC_START(regvault_unwrap_key)
	mask_exceptions
	ldp	x9, x10, [x0]
	add	x11, x0, #8
	crdmk	x9, x0, #0, #7
	crdmk	x10, x11, #0, #7
	write_key_if REGVAULT_KEY_T, t
	write_key_if REGVAULT_KEY_C, c
	write_key_if REGVAULT_KEY_F, f
	wipe_and_restore_exceptions
	ret
SYM_FUNC_END(regvault_unwrap_key)

/* Loads the keys of the thread in sp_el0. Also changes x0, x1 and x14. */
SYM_FUNC_START(regvault_load_thread_keys)
	mov	x14, lr
	current_thread x12
	add	x0, x12, #REGVAULT_RETURN_KEY
	mov	w1, #REGVAULT_KEY_T
	bl	regvault_unwrap_key
	add	x0, x12, #REGVAULT_CONTEXT_KEY
	mov	w1, #REGVAULT_KEY_C
	bl	regvault_unwrap_key
	mov	lr, x14
	b	regvault_load_user_keys
SYM_FUNC_END(regvault_load_thread_keys)

/* For the unwinder. x0: a stored return address; x1: its frame record */
	.irp	key, t, f
SYM_FUNC_START(regvault_decrypt_with_\key)
	crd\key\()k x0, x1, #0, #7
	ret
SYM_FUNC_END(regvault_decrypt_with_\key)
	.endr

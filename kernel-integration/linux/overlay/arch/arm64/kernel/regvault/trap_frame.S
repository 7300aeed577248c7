/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads and changes a register of a sealed exception frame, in one pass that
 * keeps every other register of it out of memory.
 */

#include <linux/export.h>
#include <linux/linkage.h>
#include <asm/memory.h>
#include <asm/regvault-trap.inc>

frame		.req	x0
offset		.req	x1
value		.req	x2
wanted		.req	x3
link		.req	x4
end		.req	x5
word		.req	x6
old_tweak	.req	x7
new_tweak	.req	x8
spare		.req	x9

/* A user frame ends its stack. The status word is writable, so is asked last. */
.macro skip_user_frame label
	add	spare, frame, #PT_REGS_SIZE
	tst	spare, #THREAD_SIZE - 1
	b.ne	.Lsealed\@
	ldr	spare, [frame, #S_PSTATE]
	tst	spare, #PSR_MODE_MASK
	b.eq	\label
.Lsealed\@:
.endm

/* The tail is pt_regs without sp. Nothing after pstate has a link either. */
.macro start_walk
	add	link, frame, #PT_REGS_SIZE
	add	end, frame, #SEALED_END
	mov	old_tweak, frame
	add	wanted, link, offset
	sub	spare, wanted, #8
	cmp	offset, #S_SP
	csel	wanted, wanted, spare, lo
	csel	wanted, wanted, xzr, ne
.endm

.macro continue_or_verify loop
	add	link, link, #8
	cmp	link, end
	b.ne	\loop
	regvault_chain_open c, word, 0, link, old_tweak, spare
	cbz	word, .Lwhole\@
	b	regvault_bad_trap_frame
.Lwhole\@:
.endm

	.section .noinstr.text, "ax"

SYM_FUNC_START(regvault_get_register)
	ldr	value, [frame, offset]
	skip_user_frame 2f
	start_walk
1:	regvault_chain_open c, word, 0, link, old_tweak, spare
	cmp	link, wanted
	csel	value, word, value, eq
	continue_or_verify 1b
2:	mov	x0, value
	ret
SYM_FUNC_END(regvault_get_register)
EXPORT_SYMBOL_GPL(regvault_get_register)

/* x0: a frame; x1: the pt_regs that takes its registers, in clear */
SYM_FUNC_START(regvault_read_frame)
	skip_user_frame 2f
	mov	value, x1
	mov	offset, #S_SP
	start_walk
	add	wanted, value, #S_SP
1:	regvault_chain_open c, word, 0, link, old_tweak, spare
	str	word, [value], #8
	add	spare, value, #8
	cmp	value, wanted
	csel	value, spare, value, eq
	continue_or_verify 1b
2:	ret
SYM_FUNC_END(regvault_read_frame)

/* A corrupted frame gets no new terminator, and so stays corrupted. */
SYM_FUNC_START(regvault_set_register)
	str	value, [frame, offset]
	skip_user_frame 2f
	mov	new_tweak, frame
	start_walk
1:	regvault_chain_open c, word, 0, link, old_tweak, spare
	cmp	link, wanted
	csel	word, value, word, eq
	regvault_chain_seal c, word, 0, link, new_tweak, spare
	continue_or_verify 1b
	regvault_chain_finish c, 0, link, new_tweak, spare
2:	ret
SYM_FUNC_END(regvault_set_register)
EXPORT_SYMBOL_GPL(regvault_set_register)

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * RegVault's hooks in ftrace's trampolines; see <linux/regvault_trace.h>.
 * They change x12 and x13, which are dead at a function's entry and return.
 */
#ifndef _ASM_ARM64_REGVAULT_TRACE_INC
#define _ASM_ARM64_REGVAULT_TRACE_INC

#include <linux/regvault_trace.h>
#include <asm/regvault-asm.inc>

/* ftrace_caller keeps two frame records above its ftrace_regs. */
#define REGVAULT_LINK_SLOT	(FREGS_LR - 32)

/* These two move a code address to or from sp + \offset. */
.macro regvault_store_address register, offset
#ifdef CONFIG_REGVAULT_RETURN
	add	x12, sp, #\offset + REGVAULT_FTRACE_DOMAIN
	mov	x13, \register
	cretk	x13, x12, #0, #7
	str	x13, [sp, #\offset]
#else
	str	\register, [sp, #\offset]
#endif
.endm

.macro regvault_load_address register, offset
	ldr	\register, [sp, #\offset]
#ifdef CONFIG_REGVAULT_RETURN
	add	x12, sp, #\offset + REGVAULT_FTRACE_DOMAIN
	crdtk	\register, x12, #0, #7
#endif
.endm

/* A frame record for the unwinder, in the form that the compiler gives one. */
.macro regvault_store_record link, offset
#ifdef CONFIG_REGVAULT_RETURN
	add	x12, sp, #\offset
	mov	x13, \link
	cretk	x13, x12, #0, #7
	stp	x29, x13, [sp, #\offset]
#else
	stp	x29, \link, [sp, #\offset]
#endif
.endm

/* Loads a function pointer, in whichever form the kernel stores them. */
.macro regvault_load_callback register, base, offset
#ifdef CONFIG_REGVAULT_FNPTR
	regvault_load_fnptr_bound \register, \offset, \base, x12
#else
	ldr	\register, [\base, #\offset]
#endif
.endm

/*
 * In return_to_handler. The graph tracer compares this word with the one that
 * regvault_graph_frame() gave it at the function's entry.
 */
.macro regvault_store_graph_frame
#ifdef CONFIG_REGVAULT_RETURN
	add	x12, sp, #REGVAULT_LINK_SLOT
	str	x12, [sp, #FREGS_FP]
#else
	str	x29, [sp, #FREGS_FP]
#endif
.endm

/* In return_to_handler, with what the graph tracer kept in x30. */
.macro regvault_decrypt_graph_return
#ifdef CONFIG_REGVAULT_RETURN
	add	x12, sp, #REGVAULT_LINK_SLOT + REGVAULT_FTRACE_DOMAIN
	crdtk	x30, x12, #0, #7
#endif
.endm

#endif /* _ASM_ARM64_REGVAULT_TRACE_INC */

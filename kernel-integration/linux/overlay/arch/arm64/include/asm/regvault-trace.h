/* SPDX-License-Identifier: GPL-2.0-only */
/* What <linux/regvault_trace.h> needs from the architecture. */
#ifndef _ASM_ARM64_REGVAULT_TRACE_H
#define _ASM_ARM64_REGVAULT_TRACE_H

#include <linux/compiler.h>

#define REGVAULT_STATUS_WORD offsetof(struct pt_regs, pstate)

/* The slot of ftrace_regs that holds the traced function's return address. */
#define regvault_ftrace_link(fregs) (&arch_ftrace_regs(fregs)->lr)
/* Where that slot was, for an entry of the graph tracer. */
#define regvault_graph_slot(entry) ((unsigned long *)(entry)->fp)
/* The unwinder cannot derive that, so it takes the frame pointer's place. */
#define regvault_graph_frame(slot, fp) \
	(IS_ENABLED(CONFIG_REGVAULT_RETURN) ? (unsigned long)(slot) : (fp))

static __always_inline unsigned long
regvault_encrypt_address(unsigned long word, unsigned long tweak)
{
	asm("cretk %0, %1, #0, #7" : "+r"(word) : "r"(tweak));
	return word;
}

static __always_inline unsigned long
regvault_decrypt_address(unsigned long word, unsigned long tweak)
{
	asm("crdtk %0, %1, #0, #7" : "+r"(word) : "r"(tweak));
	return word;
}

#endif /* _ASM_ARM64_REGVAULT_TRACE_H */

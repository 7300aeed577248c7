/* SPDX-License-Identifier: GPL-2.0-only */
/* What <linux/regvault_trace.h> needs from the architecture. */
#ifndef _ASM_RISCV_REGVAULT_TRACE_H
#define _ASM_RISCV_REGVAULT_TRACE_H

#include <linux/compiler.h>

#define REGVAULT_STATUS_WORD offsetof(struct pt_regs, status)

/* The slot of ftrace_regs that holds the traced function's return address. */
#define regvault_ftrace_link(fregs) (&arch_ftrace_regs(fregs)->ra)
/* Where that slot was, for an entry of the graph tracer. */
#define regvault_graph_slot(entry) ((entry)->retp)

static __always_inline unsigned long
regvault_encrypt_address(unsigned long word, unsigned long tweak)
{
	asm("cretk %0, %0, %1, 0, 7" : "+r"(word) : "r"(tweak));
	return word;
}

static __always_inline unsigned long
regvault_decrypt_address(unsigned long word, unsigned long tweak)
{
	asm("crdtk %0, %0, %1, 0, 7" : "+r"(word) : "r"(tweak));
	return word;
}

#endif /* _ASM_RISCV_REGVAULT_TRACE_H */

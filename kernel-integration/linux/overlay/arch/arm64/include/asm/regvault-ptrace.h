/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets the accessors of <asm/ptrace.h> reach the registers of a sealed frame. */
#ifndef __ASM_REGVAULT_PTRACE_H
#define __ASM_REGVAULT_PTRACE_H

#include <linux/types.h>

struct pt_regs;

/* @word is a field of @regs, which may be any kind of frame. */
#ifdef CONFIG_REGVAULT_CONTEXT

u64 regvault_read_word(const struct pt_regs *regs, const u64 *word);
void regvault_write_word(struct pt_regs *regs, u64 *word, u64 value);

#else

static inline u64 regvault_read_word(const struct pt_regs *regs,
				     const u64 *word)
{
	return *word;
}

static inline void regvault_write_word(struct pt_regs *regs, u64 *word,
				       u64 value)
{
	*word = value;
}

#endif /* CONFIG_REGVAULT_CONTEXT */

#endif /* __ASM_REGVAULT_PTRACE_H */

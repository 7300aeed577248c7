/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For code that is given any kind of pt_regs. That of a trap from kernel mode is
 * only a view of the sealed registers: few of them are filled in, and the return
 * ignores it. <asm/ptrace.h> includes this file.
 */
#ifndef _LINUX_REGVAULT_VIEW_H
#define _LINUX_REGVAULT_VIEW_H

#include <linux/types.h>

struct pt_regs;

#ifdef CONFIG_REGVAULT_CONTEXT

/* @word is a register in @regs. These go through to a sealed frame. */
unsigned long regvault_read_word(const struct pt_regs *regs, const void *word);
void regvault_write_word(struct pt_regs *regs, void *word, unsigned long value);

/* For display only: @regs itself if it is in clear, or else @copy. */
struct pt_regs *regvault_open_registers(struct pt_regs *regs,
					struct pt_regs *copy);

/*
 * Fills in the whole view, for a probe's handler. Closing it warns and returns
 * false if the handler wrote to it directly.
 */
void regvault_open_view(struct pt_regs *regs);
bool regvault_close_view(struct pt_regs *regs);

#else

#define regvault_read_word(regs, word) ((void)(regs), *(word))
#define regvault_write_word(regs, word, value) ((void)(regs), *(word) = (value))
#define regvault_open_registers(regs, copy) ((void)(copy), (regs))
#define regvault_open_view(regs) ((void)(regs))
#define regvault_close_view(regs) ((void)(regs))

#endif /* CONFIG_REGVAULT_CONTEXT */

#endif /* _LINUX_REGVAULT_VIEW_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For a file whose every pt_regs is a trap's own. Its accessors then reach a
 * sealed frame without first asking writable memory whether it is one.
 */
#ifndef _LINUX_REGVAULT_HANDLER_H
#define _LINUX_REGVAULT_HANDLER_H

#include <asm/regvault.h>
#include <asm/regvault-trace.h>

#ifdef CONFIG_REGVAULT_CONTEXT
#define instruction_pointer(regs) regvault_get_pc(regs)
#define instruction_pointer_set(regs, pc) regvault_set_pc(regs, pc)
#ifdef CONFIG_ARM64
#define pt_regs_read_reg(regs, n) regvault_get_xn(regs, n)
#define pt_regs_write_reg(regs, n, value) regvault_set_xn(regs, n, value)
#endif
#endif

static __always_inline unsigned long regvault_get_status(struct pt_regs *regs)
{
	return regvault_get_register(regs, REGVAULT_STATUS_WORD);
}

static __always_inline void regvault_update_status(struct pt_regs *regs,
						   unsigned long clear,
						   unsigned long set)
{
	regvault_set_register(regs, REGVAULT_STATUS_WORD,
			      (regvault_get_status(regs) & ~clear) | set);
}

#endif /* _LINUX_REGVAULT_HANDLER_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/* RegVault's hooks in C code. Each one does nothing when its option is off. */
#ifndef _ASM_RISCV_REGVAULT_H
#define _ASM_RISCV_REGVAULT_H

#include <asm/ptrace.h>

#define REGVAULT_PC offsetof(struct pt_regs, epc)
#define REGVAULT_LINK offsetof(struct pt_regs, ra)
#define REGVAULT_SEAL_MARK orig_a0

#include <asm-generic/regvault.h>

/* These two take x0 as well, whose offset is that of the PC. */
static inline unsigned long regvault_get_gpr(struct pt_regs *regs,
					     unsigned long offset)
{
	return offset ? regvault_get_register(regs, offset) : 0;
}

static inline void regvault_set_gpr(struct pt_regs *regs, unsigned long offset,
				    unsigned long value)
{
	if (offset)
		regvault_set_register(regs, offset, value);
}

/* Clears what regvault_read_frame() added to the view of a sealed frame. */
static inline void regvault_wipe_view(struct pt_regs *regs)
{
	regs->ra = regs->t0 = regs->t1 = regs->t2 = 0;
	for (unsigned long *word = &regs->s1; word <= &regs->t6; word++)
		*word = 0;
}

/* The PC after a jump to @address. */
static inline unsigned long regvault_jump_target(unsigned long address)
{
	return address & ~1UL;
}

#ifdef CONFIG_REGVAULT

asmlinkage void do_trap_integrity(struct pt_regs *regs);
bool regvault_first_user_use(struct pt_regs *regs);
void regvault_check_oops(struct pt_regs *regs);

#else

static inline bool regvault_first_user_use(struct pt_regs *regs)
{
	return false;
}

static inline void regvault_check_oops(struct pt_regs *regs)
{
}

#endif /* CONFIG_REGVAULT */

#endif /* _ASM_RISCV_REGVAULT_H */

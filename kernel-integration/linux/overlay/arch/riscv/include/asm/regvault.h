/* SPDX-License-Identifier: GPL-2.0-only */
/* RegVault's hooks in C code. Each one does nothing when its option is off. */
#ifndef _ASM_RISCV_REGVAULT_H
#define _ASM_RISCV_REGVAULT_H

#include <asm/ptrace.h>

#define REGVAULT_PC offsetof(struct pt_regs, epc)
#define REGVAULT_LINK offsetof(struct pt_regs, ra)
#define REGVAULT_SEAL_MARK orig_a0

#include <asm-generic/regvault.h>

/*
 * Follows the pt_regs of a trap from kernel mode. That structure holds the
 * other registers sealed in place, and these three in clear for handlers and
 * the unwinder to read; the return uses only the sealed words.
 */
struct regvault_trap_tail {
	unsigned long epc;
	unsigned long status;
	unsigned long s0;
	unsigned long terminator;
};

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

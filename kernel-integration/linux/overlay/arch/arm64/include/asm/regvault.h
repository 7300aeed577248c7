/* SPDX-License-Identifier: GPL-2.0-only */
/* RegVault's hooks in C code. Each one does nothing when its option is off. */
#ifndef __ASM_REGVAULT_H
#define __ASM_REGVAULT_H

#include <linux/bitops.h>
#include <linux/string.h>
#include <asm/memory.h>
#include <asm/ptrace.h>
#include <regvault/isa.h>

#define REGVAULT_PC offsetof(struct pt_regs, pc)
#define REGVAULT_LINK offsetof(struct pt_regs, regs[30])
#define REGVAULT_SEAL_MARK orig_x0

#include <asm-generic/regvault.h>

/*
 * Follows the pt_regs of an exception from kernel mode, and is all that its
 * return reads. In pt_regs only pc, pstate, sp and x29 are filled in.
 */
struct regvault_trap_tail {
	unsigned long regs[31];
	unsigned long pc;
	unsigned long pstate;
	unsigned long terminator;
};

/* Clears what regvault_read_frame() added to the view of a sealed frame. */
static __always_inline void regvault_wipe_view(struct pt_regs *regs)
{
	memset(regs->regs, 0, 29 * sizeof(u64));
	regs->regs[30] = 0;
}

/* As pt_regs_read_reg(), but does not ask memory whether the frame is sealed. */
static inline unsigned long regvault_get_xn(struct pt_regs *regs, int n)
{
	return n == 31 ? 0 : regvault_get_register(regs, n * sizeof(u64));
}

static inline void regvault_set_xn(struct pt_regs *regs, int n,
				   unsigned long value)
{
	if (n != 31)
		regvault_set_register(regs, n * sizeof(u64), value);
}

/*
 * These two take any frame. They ask once whether it is sealed: a value that
 * was read in clear must not then be sealed.
 */
static __always_inline void regvault_advance_pc(struct pt_regs *regs,
						unsigned long bytes)
{
	if (regvault_frame_is_sealed(regs))
		regvault_set_pc(regs, regvault_get_pc(regs) + bytes);
	else
		regs->pc += bytes;
}

static __always_inline void regvault_update_pstate(struct pt_regs *regs,
						   u64 clear, u64 set)
{
	const unsigned long pstate = offsetof(struct pt_regs, pstate);

	if (regvault_frame_is_sealed(regs))
		regvault_set_register(
			regs, pstate,
			(regvault_get_register(regs, pstate) & ~clear) | set);
	else
		regs->pstate = (regs->pstate & ~clear) | set;
}

/* The PC after a branch to @address, but for a top byte that may be ignored. */
static inline unsigned long regvault_jump_target(unsigned long address)
{
	return sign_extend64(address, 55);
}

/*
 * The return address in the frame record at @fp. Some assembly routines keep
 * theirs in clear, which shows when it decrypts to no kernel address.
 */
static __always_inline unsigned long
regvault_unwind_record(struct task_struct *task, unsigned long stored,
		       unsigned long fp)
{
	unsigned long pc = regvault_unwind_return(task, stored, fp);

	return pc >= _PAGE_OFFSET(VA_BITS_MIN) ? pc : stored;
}

/* Whether this undefined instruction only lacked its keys, and can be retried. */
static inline bool regvault_first_user_use(u32 instruction)
{
	return (instruction & REGVAULT_AARCH64_MASK) ==
		       REGVAULT_AARCH64_MATCH &&
	       regvault_grant_user_keys();
}

#ifdef CONFIG_REGVAULT
void regvault_check_oops(struct pt_regs *regs, unsigned long esr);
#else
static inline void regvault_check_oops(struct pt_regs *regs, unsigned long esr)
{
}
#endif

#endif /* __ASM_REGVAULT_H */

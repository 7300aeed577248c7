/* SPDX-License-Identifier: GPL-2.0-only */
/* RegVault's hooks in C code. Each one does nothing when its option is off. */
#ifndef _ASM_RISCV_REGVAULT_H
#define _ASM_RISCV_REGVAULT_H

#include <linux/regvault.h>
#include <asm/ptrace.h>

struct kernel_clone_args;
struct task_struct;

#ifdef CONFIG_REGVAULT

/* keys.S. Any key but t, c and f is refused. */
asmlinkage void regvault_unwrap_key(const struct regvault_wrapped_key *wrapped,
				    unsigned int key);

void regvault_copy_thread(struct task_struct *child,
			  const struct kernel_clone_args *args);
void regvault_flush_thread(void);
bool regvault_first_user_use(struct pt_regs *regs);
void regvault_check_oops(struct pt_regs *regs);
void regvault_unwind_start(struct task_struct *task, unsigned long *pc,
			   unsigned long *sp, unsigned long *fp);

#else

static inline void regvault_copy_thread(struct task_struct *child,
					const struct kernel_clone_args *args)
{
}

static inline void regvault_flush_thread(void)
{
}

static inline bool regvault_first_user_use(struct pt_regs *regs)
{
	return false;
}

static inline void regvault_check_oops(struct pt_regs *regs)
{
}

static inline void regvault_unwind_start(struct task_struct *task,
					 unsigned long *pc, unsigned long *sp,
					 unsigned long *fp)
{
}

#endif /* CONFIG_REGVAULT */

#ifdef CONFIG_REGVAULT_RETURN

unsigned long regvault_unwind_return(struct task_struct *task,
				     unsigned long stored, unsigned long fp);

#else

static inline unsigned long regvault_unwind_return(struct task_struct *task,
						   unsigned long stored,
						   unsigned long fp)
{
	return stored;
}

#endif /* CONFIG_REGVAULT_RETURN */

#ifdef CONFIG_REGVAULT_CONTEXT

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

/*
 * The register at @offset in the pt_regs of a trap from kernel mode. Both
 * verify the whole frame, which stays encrypted in memory throughout.
 */
asmlinkage unsigned long regvault_get_register(struct pt_regs *regs,
					       unsigned long offset);
asmlinkage void regvault_set_register(struct pt_regs *regs,
				      unsigned long offset,
				      unsigned long value);
struct pt_regs *regvault_open_registers(struct pt_regs *regs,
					struct pt_regs *copy);

#else

static inline unsigned long regvault_get_register(struct pt_regs *regs,
						  unsigned long offset)
{
	return *(unsigned long *)((void *)regs + offset);
}

static inline void regvault_set_register(struct pt_regs *regs,
					 unsigned long offset,
					 unsigned long value)
{
	*(unsigned long *)((void *)regs + offset) = value;
}

static inline struct pt_regs *regvault_open_registers(struct pt_regs *regs,
						      struct pt_regs *copy)
{
	return regs;
}

#endif /* CONFIG_REGVAULT_CONTEXT */

static inline unsigned long regvault_get_epc(struct pt_regs *regs)
{
	return regvault_get_register(regs, offsetof(struct pt_regs, epc));
}

static inline void regvault_set_epc(struct pt_regs *regs, unsigned long epc)
{
	regvault_set_register(regs, offsetof(struct pt_regs, epc), epc);
	regs->epc = epc;
}

#endif /* _ASM_RISCV_REGVAULT_H */

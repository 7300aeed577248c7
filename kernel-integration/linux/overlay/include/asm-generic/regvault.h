/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * RegVault's hooks in architecture code. Each one does nothing when its option
 * is off. <asm/regvault.h> includes this after it has defined REGVAULT_PC and
 * REGVAULT_LINK, which are offsets in pt_regs, and REGVAULT_SEAL_MARK, the
 * field that holds the frame's own address while it is sealed.
 */
#ifndef _ASM_GENERIC_REGVAULT_H
#define _ASM_GENERIC_REGVAULT_H

#include <linux/regvault.h>
#include <linux/regvault_view.h>
#include <asm/ptrace.h>

struct kernel_clone_args;
struct task_struct;

#ifdef CONFIG_REGVAULT

/* keys.S. Any key but t, c and f is refused. */
asmlinkage void regvault_unwrap_key(const struct regvault_wrapped_key *wrapped,
				    unsigned int key);
asmlinkage unsigned long regvault_decrypt_with_t(unsigned long stored,
						 unsigned long tweak);
asmlinkage unsigned long regvault_decrypt_with_f(unsigned long stored,
						 unsigned long tweak);

void regvault_copy_thread(struct task_struct *child,
			  const struct kernel_clone_args *args);
void regvault_flush_thread(void);
bool regvault_grant_user_keys(void);
void regvault_check_fetch_fault(struct pt_regs *regs);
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

static inline bool regvault_grant_user_keys(void)
{
	return false;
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
 * The register at @offset in the pt_regs of a trap. If that came from kernel
 * mode, both verify the whole frame, which stays encrypted in memory throughout.
 */
asmlinkage unsigned long regvault_get_register(struct pt_regs *regs,
					       unsigned long offset);
asmlinkage void regvault_set_register(struct pt_regs *regs,
				      unsigned long offset,
				      unsigned long value);
/* Verifies a sealed frame, and stores its registers in @to, which may be @regs. */
asmlinkage void regvault_read_frame(struct pt_regs *regs, struct pt_regs *to);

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

#endif /* CONFIG_REGVAULT_CONTEXT */

/*
 * For code that is given all kinds of frame. The answer comes from memory, so a
 * handler that knows its frame to be from kernel mode must not ask.
 */
static inline bool regvault_frame_is_sealed(const struct pt_regs *regs)
{
	return IS_ENABLED(CONFIG_REGVAULT_CONTEXT) && !user_mode(regs) &&
	       regs->REGVAULT_SEAL_MARK == (unsigned long)regs;
}

static inline unsigned long regvault_get_pc(struct pt_regs *regs)
{
	return regvault_get_register(regs, REGVAULT_PC);
}

static inline void regvault_set_pc(struct pt_regs *regs, unsigned long pc)
{
	regvault_set_register(regs, REGVAULT_PC, pc);
}

#endif /* _ASM_GENERIC_REGVAULT_H */

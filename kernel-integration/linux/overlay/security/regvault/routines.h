/* SPDX-License-Identifier: GPL-2.0-only */
/* What this folder and each architecture's assembly files call in each other. */
#ifndef _SECURITY_REGVAULT_ROUTINES_H
#define _SECURITY_REGVAULT_ROUTINES_H

#include <asm/regvault.h>

/* keys.S */
asmlinkage void regvault_load_user_keys(void);

/* switch.S. Key f must hold the task's context key. */
asmlinkage void regvault_seal_first_frame(struct task_struct *task, void *sp,
					  void *function, void *argument);
asmlinkage void regvault_peek_switch_frame(struct task_struct *task,
					   unsigned long *pc, unsigned long *sp,
					   unsigned long *fp);

/* traps.c */
asmlinkage void __noreturn regvault_bad_switch_frame(void);
asmlinkage void __noreturn regvault_bad_trap_frame(struct pt_regs *regs);
asmlinkage void __noreturn regvault_bad_user_frame(struct pt_regs *regs);

/* selftest_helpers.S */
asmlinkage unsigned long regvault_encrypt_return(unsigned long address,
						 unsigned long fp);
asmlinkage unsigned long regvault_take_interrupt(unsigned long inverted_marker);
extern const char regvault_interrupted_here[];
asmlinkage void __noreturn regvault_return_through(struct pt_regs *regs);

#endif /* _SECURITY_REGVAULT_ROUTINES_H */

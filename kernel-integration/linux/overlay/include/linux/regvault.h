/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of RegVault that does not depend on the architecture. */
#ifndef _LINUX_REGVAULT_H
#define _LINUX_REGVAULT_H

#include <linux/linkage.h>
#include <linux/regvault_types.h>

struct module;
struct pt_regs;

enum regvault_failure {
	REGVAULT_BAD_DATA,
	REGVAULT_BAD_RETURN,
	REGVAULT_BAD_CALL,
	REGVAULT_BAD_SWITCH_FRAME,
	REGVAULT_BAD_TRAP_FRAME,
	REGVAULT_BAD_USER_FRAME,
	/* Any other oops; a changed __rand_unchecked__ pointer ends in one. */
	REGVAULT_BAD_ACCESS,
};

void __noreturn regvault_fail(enum regvault_failure failure, unsigned long pc,
			      struct pt_regs *regs);

#ifdef CONFIG_REGVAULT_SELFTEST
void regvault_selftest_catch(enum regvault_failure failure, unsigned long pc);
#else
static inline void regvault_selftest_catch(enum regvault_failure failure,
					   unsigned long pc)
{
}
#endif

#ifdef CONFIG_REGVAULT_SLOTS
asmlinkage void regvault_encrypt_initial_data(void);
void regvault_encrypt_percpu_data(void);
int regvault_encrypt_module_data(struct module *mod, const void *slots,
				 size_t size);
#else
static inline void regvault_encrypt_percpu_data(void)
{
}

static inline int regvault_encrypt_module_data(struct module *mod,
					       const void *slots, size_t size)
{
	return 0;
}
#endif

#endif /* _LINUX_REGVAULT_H */

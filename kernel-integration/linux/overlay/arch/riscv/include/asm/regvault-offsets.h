/* SPDX-License-Identifier: GPL-2.0-only */
/* What RegVault's assembly code needs from asm-offsets.c. */
#ifndef _ASM_RISCV_REGVAULT_OFFSETS_H
#define _ASM_RISCV_REGVAULT_OFFSETS_H

#include <linux/kbuild.h>
#include <linux/sched.h>
#include <asm/regvault.h>

static __always_inline void regvault_asm_offsets(void)
{
#ifdef CONFIG_REGVAULT
	OFFSET(REGVAULT_TASK_STACK, task_struct, stack);
	OFFSET(REGVAULT_TASK_STATE, task_struct, thread.regvault);
	OFFSET(REGVAULT_RETURN_KEY, regvault_thread, return_key);
	OFFSET(REGVAULT_CONTEXT_KEY, regvault_thread, context_key);
	OFFSET(REGVAULT_USER_SEED, regvault_thread, user_seed);
	OFFSET(REGVAULT_USES_USER_KEYS, regvault_thread, uses_user_keys);
	DEFINE(REGVAULT_SWITCH_TERMINATOR,
	       offsetof(struct thread_struct, regvault.switch_terminator) -
		       offsetof(struct thread_struct, ra));
#endif
}

#endif /* _ASM_RISCV_REGVAULT_OFFSETS_H */

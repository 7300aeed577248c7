/* SPDX-License-Identifier: GPL-2.0-only */
/* What RegVault's assembly code needs from asm-offsets.c. */
#ifndef __ASM_REGVAULT_OFFSETS_H
#define __ASM_REGVAULT_OFFSETS_H

#include <linux/kbuild.h>
#include <linux/sched.h>
#include <asm/regvault.h>

static __always_inline void regvault_asm_offsets(void)
{
#ifdef CONFIG_REGVAULT
	/* THREAD_CPU_CONTEXT then finds the whole of a task's thread_struct. */
	static_assert(offsetof(struct thread_struct, cpu_context) == 0);
	OFFSET(REGVAULT_THREAD_X19, thread_struct, cpu_context.x19);
	OFFSET(REGVAULT_THREAD_FP, thread_struct, cpu_context.fp);
	OFFSET(REGVAULT_THREAD_SP, thread_struct, cpu_context.sp);
	OFFSET(REGVAULT_THREAD_PC, thread_struct, cpu_context.pc);
	OFFSET(REGVAULT_THREAD_END, thread_struct, regvault.switch_terminator);
	OFFSET(REGVAULT_RETURN_KEY, thread_struct, regvault.return_key);
	OFFSET(REGVAULT_CONTEXT_KEY, thread_struct, regvault.context_key);
	OFFSET(REGVAULT_USER_SEED, thread_struct, regvault.user_seed);
	OFFSET(REGVAULT_USES_USER_KEYS, thread_struct, regvault.uses_user_keys);
#endif
#ifdef CONFIG_REGVAULT_CONTEXT
	OFFSET(REGVAULT_S_SEAL_MARK, pt_regs, REGVAULT_SEAL_MARK);
	OFFSET(REGVAULT_TAIL_PC, regvault_trap_tail, pc);
	OFFSET(REGVAULT_TAIL_PSTATE, regvault_trap_tail, pstate);
	OFFSET(REGVAULT_TAIL_END, regvault_trap_tail, terminator);
	static_assert(sizeof(struct regvault_trap_tail) % 16 == 0);
	DEFINE(REGVAULT_TAIL_SIZE, sizeof(struct regvault_trap_tail));
#else
	DEFINE(REGVAULT_TAIL_SIZE, 0);
#endif
}

#endif /* __ASM_REGVAULT_OFFSETS_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The code addresses that tracers keep in memory.
 *
 * ftrace_caller saves each one under the thread's return key, bound to its slot
 * in ftrace_regs. The graph tracer takes that ciphertext for the return address
 * and hands it back at the return, where the slot has the same address again.
 * So no C code holds the address in clear, where a callee could spill it.
 */
#ifndef _LINUX_REGVAULT_TRACE_H
#define _LINUX_REGVAULT_TRACE_H

/* Added to a tweak, to set it apart from the aligned tweaks of stack frames. */
#define REGVAULT_FTRACE_DOMAIN 1
#define REGVAULT_KRETPROBE_DOMAIN 2

#ifndef __ASSEMBLY__

#include <linux/compiler.h>
#include <linux/regvault_types.h>

struct ftrace_ret_stack;
struct pt_regs;
struct task_struct;

/* What a kretprobe returns by. Its ret_addr is only for handlers to read. */
struct regvault_hooked_return {
#ifdef CONFIG_REGVAULT_RETURN
	unsigned long sealed;
#endif
};

/* Copies of what a kprobe's handling must be able to trust. */
struct regvault_probe {
#ifdef CONFIG_REGVAULT_CONTEXT
	unsigned long address __rand__;
	u32 opcode __rand__;
#endif
};

#ifdef CONFIG_REGVAULT_RETURN

#include <asm/regvault-trace.h>

static __always_inline unsigned long
regvault_ftrace_tweak(const unsigned long *slot)
{
	return (unsigned long)slot + REGVAULT_FTRACE_DOMAIN;
}

static __always_inline unsigned long
regvault_load_address(const unsigned long *slot)
{
	return regvault_decrypt_address(*slot, regvault_ftrace_tweak(slot));
}

static __always_inline void regvault_store_address(unsigned long *slot,
						   unsigned long address)
{
	*slot = regvault_encrypt_address(address, regvault_ftrace_tweak(slot));
}

/* For the unwinder: the return address in one of @task's graph entries. */
unsigned long regvault_graph_return(struct task_struct *task,
				    const struct ftrace_ret_stack *entry);

#else

#define regvault_load_address(slot) (*(slot))
#define regvault_store_address(slot, address) (*(slot) = (address))
#define regvault_graph_return(task, entry) ((void)(task), (entry)->ret)

#endif /* CONFIG_REGVAULT_RETURN */

#ifdef CONFIG_REGVAULT
/* Makes the trap at a kretprobe's trampoline return to the real caller. */
void regvault_unhook_return(struct pt_regs *regs,
			    const struct regvault_hooked_return *hook,
			    unsigned long clear_address);
#else
#define regvault_unhook_return(regs, hook, clear_address) \
	((void)(hook), instruction_pointer_set(regs, clear_address))
#endif

#endif /* __ASSEMBLY__ */

#endif /* _LINUX_REGVAULT_TRACE_H */

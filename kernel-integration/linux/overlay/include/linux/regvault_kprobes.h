/* SPDX-License-Identifier: GPL-2.0-only */
/* RegVault's hooks in an architecture's kprobes code. */
#ifndef _LINUX_REGVAULT_KPROBES_H
#define _LINUX_REGVAULT_KPROBES_H

#include <linux/kprobes.h>
#include <linux/regvault_handler.h>
#include <linux/regvault_trace.h>

#ifdef CONFIG_REGVAULT_CONTEXT

#define regvault_probe_address(p) ((p)->ainsn.regvault.address)
#define regvault_probe_opcode(p) ((p)->ainsn.regvault.opcode)

static inline void regvault_prepare_probe(struct kprobe *p)
{
	p->ainsn.regvault.address = (unsigned long)p->addr;
	p->ainsn.regvault.opcode = p->opcode;
}

/* Whether the trap came from the out-of-line copy of @p's instruction. */
static __always_inline bool regvault_is_stepping(struct kprobe *p,
						 struct pt_regs *regs)
{
	return regvault_get_pc(regs) == (unsigned long)p->ainsn.api.insn;
}

void regvault_check_probe(struct kprobe *p, struct pt_regs *regs);
int regvault_call_pre_handler(struct kprobe *p, struct pt_regs *regs);
void regvault_call_post_handler(struct kprobe *p, struct pt_regs *regs);

#else

#define regvault_probe_address(p) ((unsigned long)(p)->addr)
#define regvault_probe_opcode(p) ((u32)(p)->opcode)
#define regvault_prepare_probe(p) ((void)(p))
#define regvault_is_stepping(p, regs) ((void)(p), (void)(regs), true)
#define regvault_check_probe(p, regs) ((void)(p), (void)(regs))
#define regvault_call_pre_handler(p, regs) ((p)->pre_handler(p, regs))
#define regvault_call_post_handler(p, regs) ((p)->post_handler(p, regs, 0))

#endif /* CONFIG_REGVAULT_CONTEXT */

#ifdef CONFIG_REGVAULT_RETURN
/* Both traps have the function's entry sp, so their frames have one address. */
static __always_inline unsigned long
regvault_kretprobe_tweak(struct pt_regs *regs)
{
	return (unsigned long)regs + REGVAULT_KRETPROBE_DOMAIN;
}
#endif

/* At a function's entry: makes it return to @trampoline. */
static __always_inline void
regvault_hook_return(struct pt_regs *regs, struct regvault_hooked_return *hook,
		     void (*trampoline)(void))
{
#ifdef CONFIG_REGVAULT_RETURN
	hook->sealed = regvault_encrypt_address(
		regvault_get_register(regs, REGVAULT_LINK),
		regvault_kretprobe_tweak(regs));
#endif
	regvault_set_register(regs, REGVAULT_LINK, (unsigned long)trampoline);
}

#ifdef CONFIG_REGVAULT
/* Handles the breakpoint, if it is the one in the kretprobe trampoline. */
bool regvault_kretprobe_trap(struct pt_regs *regs);
#else
#define regvault_kretprobe_trap(regs) ((void)(regs), false)
#endif

#endif /* _LINUX_REGVAULT_KPROBES_H */

// SPDX-License-Identifier: GPL-2.0-only
/* Runs the handlers of kprobes and kretprobes on sealed trap frames. */

#include <linux/regvault_kprobes.h>

#ifdef CONFIG_REGVAULT_CONTEXT

/* The table of probes is writable, and could lead to another site's probe. */
void regvault_check_probe(struct kprobe *p, struct pt_regs *regs)
{
	if (regvault_get_pc(regs) != regvault_probe_address(p))
		regvault_fail(REGVAULT_BAD_DATA, regvault_get_pc(regs), regs);
}
NOKPROBE_SYMBOL(regvault_check_probe);

int regvault_call_pre_handler(struct kprobe *p, struct pt_regs *regs)
{
	int redirected;

	regvault_open_view(regs);
	redirected = p->pre_handler(p, regs);
	/* If the new PC was ignored, the trap would repeat for ever. */
	if (!regvault_close_view(regs) &&
	    regvault_get_pc(regs) == regvault_probe_address(p))
		return 0;
	return redirected;
}
NOKPROBE_SYMBOL(regvault_call_pre_handler);

void regvault_call_post_handler(struct kprobe *p, struct pt_regs *regs)
{
	regvault_open_view(regs);
	p->post_handler(p, regs, 0);
	regvault_close_view(regs);
}
NOKPROBE_SYMBOL(regvault_call_post_handler);

#endif /* CONFIG_REGVAULT_CONTEXT */

/* A changed address then faults just as one in a stack frame does. */
void regvault_unhook_return(struct pt_regs *regs,
			    const struct regvault_hooked_return *hook,
			    unsigned long clear_address)
{
	unsigned long address = clear_address;

#ifdef CONFIG_REGVAULT_RETURN
	address = regvault_decrypt_address(hook->sealed,
					   regvault_kretprobe_tweak(regs));
#endif
	regvault_set_register(regs, REGVAULT_LINK, address);
	regvault_set_pc(regs, address);
}
NOKPROBE_SYMBOL(regvault_unhook_return);

bool regvault_kretprobe_trap(struct pt_regs *regs)
{
	if (!is_kretprobe_trampoline(regvault_get_pc(regs)))
		return false;

	/* Each calls regvault_unhook_return(), and returns the clear copy. */
	regvault_open_view(regs);
#ifdef CONFIG_KRETPROBE_ON_RETHOOK
	rethook_trampoline_handler(regs, frame_pointer(regs));
#else
	kretprobe_trampoline_handler(regs, (void *)frame_pointer(regs));
#endif
	regvault_close_view(regs);
	return true;
}
NOKPROBE_SYMBOL(regvault_kretprobe_trap);

// SPDX-License-Identifier: GPL-2.0-only
/* Turns each way in which a check can fail into a signal or a report. */

#include <linux/entry-common.h>
#include <linux/sched/signal.h>
#include <asm/bug.h>
#include <asm/switch_to.h>

#include "routines.h"

/* No exception fixup applies: a failed check is never a bad user pointer. */
asmlinkage __visible noinstr void do_trap_integrity(struct pt_regs *regs)
{
	if (!user_mode(regs))
		regvault_fail(REGVAULT_BAD_DATA, regs->epc, regs);

	irqentry_enter_from_user_mode(regs);
	local_irq_enable();
	current->thread.bad_cause = regs->cause;
	do_trap(regs, SIGILL, ILL_ILLOPN, regs->epc);
	local_irq_disable();
	irqentry_exit_to_user_mode(regs);
}

/*
 * A return address has no spare bits for a check. A changed one decrypts to a
 * wild address, and shows as a failed fetch from where ra points.
 */
static bool returned_to_nowhere(struct pt_regs *regs)
{
	unsigned long ra;

	if (regs->cause != EXC_INST_PAGE_FAULT &&
	    regs->cause != EXC_INST_ACCESS &&
	    regs->cause != EXC_INST_MISALIGNED)
		return false;
	ra = regvault_get_register(regs, offsetof(struct pt_regs, ra));
	return regs->epc == (ra & ~1UL);
}

void regvault_check_oops(struct pt_regs *regs)
{
	if (!regs || user_mode(regs))
		return;
	if (IS_ENABLED(CONFIG_REGVAULT_RETURN) && returned_to_nowhere(regs))
		regvault_fail(REGVAULT_BAD_RETURN, regs->epc, regs);
	if (regs->cause == EXC_LOAD_PAGE_FAULT ||
	    regs->cause == EXC_LOAD_ACCESS)
		regvault_selftest_catch(REGVAULT_BAD_ACCESS, regs->epc);
}

asmlinkage __visible void __noreturn regvault_bad_switch_frame(void)
{
	regvault_fail(REGVAULT_BAD_SWITCH_FRAME, (unsigned long)__switch_to,
		      NULL);
}

asmlinkage __visible void __noreturn
regvault_bad_trap_frame(struct pt_regs *regs)
{
	regvault_fail(REGVAULT_BAD_TRAP_FRAME, regs->epc, NULL);
}

asmlinkage __visible void __noreturn
regvault_bad_user_frame(struct pt_regs *regs)
{
	regvault_fail(REGVAULT_BAD_USER_FRAME, regs->epc, NULL);
}

// SPDX-License-Identifier: GPL-2.0-only
/* Tells RegVault's exceptions from others. */

#include <linux/entry-common.h>
#include <linux/sched/signal.h>
#include <asm/bug.h>
#include <asm/regvault.h>
#include <regvault/isa.h>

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

/* Whether this illegal instruction only lacked its keys, and can be retried. */
bool regvault_first_user_use(struct pt_regs *regs)
{
	return (regs->badaddr & REGVAULT_RISCV_MASK) == REGVAULT_RISCV_MATCH &&
	       regvault_grant_user_keys();
}

void regvault_check_oops(struct pt_regs *regs)
{
	if (!regs || user_mode(regs))
		return;
	if (regs->cause == EXC_INST_PAGE_FAULT ||
	    regs->cause == EXC_INST_ACCESS ||
	    regs->cause == EXC_INST_MISALIGNED)
		regvault_check_fetch_fault(regs);
	if (regs->cause == EXC_LOAD_PAGE_FAULT ||
	    regs->cause == EXC_LOAD_ACCESS)
		regvault_selftest_catch(REGVAULT_BAD_ACCESS, regs->epc);
}

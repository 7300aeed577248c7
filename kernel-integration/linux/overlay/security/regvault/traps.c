// SPDX-License-Identifier: GPL-2.0-only
/* Turns each way in which a check of saved registers can fail into a report. */

#include <linux/sched.h>
#include <asm/switch_to.h>

#include "routines.h"

/*
 * A code pointer has no spare bits for a check. A changed one decrypts to a wild
 * address and shows as a failed fetch: from the link register's, after a return.
 */
void regvault_check_fetch_fault(struct pt_regs *regs)
{
	unsigned long pc = regvault_jump_target(instruction_pointer(regs));
	unsigned long link = regvault_get_register(regs, REGVAULT_LINK);

	if (IS_ENABLED(CONFIG_REGVAULT_RETURN) &&
	    pc == regvault_jump_target(link))
		regvault_fail(REGVAULT_BAD_RETURN, pc, regs);
	if (IS_ENABLED(CONFIG_REGVAULT_FNPTR))
		regvault_fail(REGVAULT_BAD_CALL, pc, regs);
}

asmlinkage __visible void __noreturn regvault_bad_switch_frame(void)
{
	regvault_fail(REGVAULT_BAD_SWITCH_FRAME, (unsigned long)__switch_to,
		      NULL);
}

asmlinkage __visible void __noreturn
regvault_bad_trap_frame(struct pt_regs *regs)
{
	regvault_fail(REGVAULT_BAD_TRAP_FRAME, instruction_pointer(regs), NULL);
}

asmlinkage __visible void __noreturn
regvault_bad_user_frame(struct pt_regs *regs)
{
	regvault_fail(REGVAULT_BAD_USER_FRAME, instruction_pointer(regs), NULL);
}

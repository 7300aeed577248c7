// SPDX-License-Identifier: GPL-2.0-only
/* Says which protections are in force, and what happens when one fires. */

#include <linux/console.h>
#include <linux/init.h>
#include <linux/kernel.h>
#include <linux/regvault.h>
#include <linux/regvault_vermagic.h>
#include <linux/sched/debug.h>

static const char *const corrupted[] = {
	[REGVAULT_BAD_DATA] = "protected field",
	[REGVAULT_BAD_RETURN] = "return address",
	[REGVAULT_BAD_CALL] = "function pointer",
	[REGVAULT_BAD_SWITCH_FRAME] = "switch frame",
	[REGVAULT_BAD_TRAP_FRAME] = "trap frame",
	[REGVAULT_BAD_USER_FRAME] = "user frame",
	[REGVAULT_BAD_ACCESS] = "pointer",
};

/*
 * A panic, whatever panic_on_oops says: a check can be as short as 32 bits, and
 * ending one task would leave the attacker free to guess again.
 */
void __noreturn regvault_fail(enum regvault_failure failure, unsigned long pc,
			      struct pt_regs *regs)
{
	regvault_selftest_catch(failure, pc);

	console_verbose();
	bust_spinlocks(1);
	if (regs)
		show_regs(regs);
	panic("RegVault: corrupted %s at %pS", corrupted[failure], (void *)pc);
}

static int __init regvault_announce(void)
{
	pr_info("RegVault: mode " REGVAULT_MODE "\n");
	return 0;
}
early_initcall(regvault_announce);

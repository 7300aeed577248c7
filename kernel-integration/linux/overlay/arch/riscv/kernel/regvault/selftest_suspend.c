// SPDX-License-Identifier: GPL-2.0-only
/* The self-test's case for a hart that loses its registers and its keys. */

#include <linux/regvault_selftest.h>
#include <asm/regvault-selftest.h>
#include <asm/sbi.h>
#include <asm/suspend.h>
#include <asm/switch_to.h>

static bool attacking;
static struct suspend_context suspended;

static void __noreturn resumed_elsewhere(void)
{
	suspend_restore_csrs(&suspended);
	regvault_succeeded();
}

/* The firmware starts the hart again, at @entry, with the next interrupt. */
static int power_down(unsigned long unused, unsigned long entry,
		      unsigned long argument)
{
	struct suspend_context *context = (void *)argument;

	if (attacking) {
		context->regs.ra = (unsigned long)resumed_elsewhere;
		regvault_resume_address(current) = context->regs.ra;
	}
	sbi_ecall(SBI_EXT_HSM, SBI_EXT_HSM_HART_SUSPEND,
		  SBI_HSM_SUSPEND_NON_RET_DEFAULT, entry, argument, 0, 0, 0);
	return -EIO;
}

/* The first time is unharmed, so that a broken resume is not "stopped". */
static void corrupt_suspend_frame(unsigned int round)
{
	preempt_disable();
	local_irq_disable();
	suspend_save_csrs(&suspended);
	attacking = false;
	if (cpu_suspend(0, power_down))
		return;
	regvault_expect_in(REGVAULT_BAD_SWITCH_FRAME, __switch_to);
	attacking = true;
	cpu_suspend(0, power_down);
}

static void restore_hart(void)
{
	suspend_restore_csrs(&suspended);
	preempt_enable();
}

const struct regvault_case regvault_suspend_cases[] = {
	{ "suspend-frame", corrupt_suspend_frame, .clean_up = restore_hart }, {}
};

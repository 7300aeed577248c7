// SPDX-License-Identifier: GPL-2.0-only
/* The self-test's cases for saved return addresses and sleeping tasks. */

#include <linux/irqflags.h>
#include <linux/regvault_selftest.h>
#include <linux/sched/task.h>
#include <asm/regvault-selftest.h>
#include <asm/switch_to.h>
#include <regvault/isa.h>

#include "routines.h"

/* Makes the caller return through @stored, and predicts where that leads. */
static __always_inline void plant_return(unsigned long stored)
{
	unsigned long *frame = __builtin_frame_address(0);
	unsigned long pc;

	pc = regvault_unwind_return(current, stored, (unsigned long)frame);
	regvault_expect_at(REGVAULT_BAD_RETURN, regvault_jump_target(pc));
	regvault_overwrite(frame + REGVAULT_RETURN_SLOT, &stored,
			   sizeof(stored));
}

static noinline void overwrite_return_address(unsigned int round)
{
	plant_return((unsigned long)regvault_succeeded);
}

/*
 * The accomplice encrypts an address for the victim's frame with its own key,
 * and hands over that key, wrapped. This would work if a wrapped key meant the
 * same in any task.
 */
static struct {
	unsigned long fp, stored;
	struct regvault_wrapped_key key;
} forgery;

static void forge_return_address(struct task_struct *victim)
{
	forgery.stored = regvault_encrypt_return(
		(unsigned long)regvault_succeeded, forgery.fp);
#ifdef CONFIG_REGVAULT
	forgery.key = current->thread.regvault.return_key;
#endif
}

static noinline void swap_return_key(unsigned int round)
{
	forgery.fp = (unsigned long)__builtin_frame_address(0);
	regvault_await_accomplice();
#ifdef CONFIG_REGVAULT
	/* Load it as the next context switch would. */
	raw_local_irq_disable();
	current->thread.regvault.return_key = forgery.key;
	regvault_unwrap_key(&current->thread.regvault.return_key,
			    REGVAULT_KEY_T);
	raw_local_irq_enable();
#endif
	plant_return(forgery.stored);
}

static void __noreturn woken_elsewhere(struct task_struct *previous)
{
	schedule_tail(previous);
	regvault_succeeded();
}

static void redirect_sleeper(struct task_struct *victim)
{
	regvault_resume_address(victim) = (unsigned long)woken_elsewhere;
}

static void fall_asleep(unsigned int round)
{
	regvault_expect_in(REGVAULT_BAD_SWITCH_FRAME, __switch_to);
	regvault_await_accomplice();
}

const struct regvault_case regvault_control_cases[] = {
	{ "return-address", overwrite_return_address },
	{ "return-key-swap", swap_return_key, forge_return_address },
	{ "switch-frame", fall_asleep, redirect_sleeper },
	{}
};

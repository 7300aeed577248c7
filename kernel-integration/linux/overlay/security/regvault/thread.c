// SPDX-License-Identifier: GPL-2.0-only
/* A thread's keys across fork and exec. */

#include <linux/irqflags.h>
#include <linux/kprobes.h>
#include <linux/random.h>
#include <linux/sched/task.h>
#include <linux/sched/task_stack.h>
#include <regvault/isa.h>

#include "routines.h"

/*
 * The secrecy of a key comes from the master key. These bytes only have to
 * differ from thread to thread, so they need not wait for the entropy pool.
 */
static void randomize(u64 words[2])
{
	words[0] = get_random_u64();
	words[1] = get_random_u64();
}

void regvault_copy_thread(struct task_struct *child,
			  const struct kernel_clone_args *args)
{
	struct regvault_thread *state = &child->thread.regvault;

	randomize(state->return_key.half);
	randomize(state->context_key.half);

	guard(irqsave)();
	regvault_unwrap_key(&state->context_key, REGVAULT_KEY_F);
	regvault_seal_first_frame(child, task_pt_regs(child), args->fn,
				  args->fn_arg);
}
/* A probe's handler could take key f for a backtrace. */
NOKPROBE_SYMBOL(regvault_copy_thread);

void regvault_flush_thread(void)
{
	struct regvault_thread *state = &current->thread.regvault;

	randomize(state->user_seed);
	state->uses_user_keys = false;
	regvault_load_user_keys();
}

/* Whether a refused RegVault instruction only lacked its keys, and has them. */
bool regvault_grant_user_keys(void)
{
	struct regvault_thread *state = &current->thread.regvault;

	if (state->uses_user_keys)
		return false;
	state->uses_user_keys = true;
	regvault_load_user_keys();
	return true;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * The self-test's cases for trap frames. The attacker is an interrupt handler,
 * which stands for another CPU that writes while the victim is interrupted.
 */

#include <linux/irq.h>
#include <linux/irq_work.h>
#include <linux/random.h>
#include <linux/regvault_selftest.h>
#include <linux/sched/task_stack.h>
#include <asm/regvault-selftest.h>

#include "routines.h"

#define FLIPPED_BITS 0x0badc0deUL
#define MAX_ATTEMPTS 100

static struct {
	void (*action)(struct pt_regs *regs);
	unsigned int round;
	/* Inverted, so that the test's own copy is no leak. */
	unsigned long inverted_marker;
	bool done, marker_found;
} attack;

static void attack_interrupt(struct irq_work *work)
{
	struct pt_regs *regs = get_irq_regs();

	if (regs && instruction_pointer(regs) ==
			    (unsigned long)regvault_interrupted_here) {
		attack.action(regs);
		attack.done = true;
	}
}

/* Returns the bits in which the victim's registers changed meanwhile. */
static unsigned long suffer(void (*action)(struct pt_regs *regs))
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(attack_interrupt);
	unsigned long registers = 0;

	attack.action = action;
	attack.done = false;
	regvault_expect_at(REGVAULT_BAD_TRAP_FRAME,
			   (unsigned long)regvault_interrupted_here);
	/* Another interrupt can take the window, and ours then comes late. */
	for (int i = 0; i < MAX_ATTEMPTS && !attack.done; i++) {
		attack.inverted_marker = get_random_long();
		local_irq_disable();
		irq_work_queue(&work);
		registers = regvault_take_interrupt(attack.inverted_marker);
		local_irq_enable();
		irq_work_sync(&work);
	}
	return registers ^ ~attack.inverted_marker;
}

static void flip_register(struct pt_regs *regs)
{
	*regvault_saved_register(regs, attack.round) ^= FLIPPED_BITS;
}

static void corrupt_register(unsigned int round)
{
	attack.round = round;
	if (suffer(flip_register) == FLIPPED_BITS)
		regvault_succeeded();
}

static void redirect_pc(struct pt_regs *regs)
{
	*regvault_saved_pc(regs) = (unsigned long)regvault_succeeded;
}

static void corrupt_pc(unsigned int round)
{
	suffer(redirect_pc);
}

static void allow_user_access(struct pt_regs *regs)
{
	*regvault_saved_status(regs) ^= REGVAULT_USER_ACCESS_BIT;
}

static void corrupt_status(unsigned int round)
{
	suffer(allow_user_access);
	if (regvault_take_back_user_access())
		regvault_succeeded();
}

static void search(const unsigned long *words, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*words); i++) {
		unsigned long inverted = ~READ_ONCE_NOCHECK(words[i]);

		OPTIMIZER_HIDE_VAR(inverted);
		if (inverted == attack.inverted_marker)
			attack.marker_found = true;
	}
}

static void search_for_marker(struct pt_regs *regs)
{
	unsigned long sp = current_stack_pointer;

	search(task_stack_page(current), THREAD_SIZE);
	search((void *)current, sizeof(*current));
	/* The handler's own frames, which may be on the interrupt stack. */
	search((void *)sp, ALIGN(sp, THREAD_SIZE) - sp);
}

static void leak_registers(unsigned int round)
{
	attack.marker_found = false;
	if (suffer(search_for_marker) || !attack.done)
		return;
	if (attack.marker_found)
		regvault_succeeded();
	regvault_found_nothing();
}

static void raise_user_privilege(unsigned int round)
{
	struct pt_regs *regs = task_pt_regs(current);

	if (!regvault_forge_user_frame(regs))
		return;
	instruction_pointer_set(regs, (unsigned long)regvault_succeeded);
	regvault_expect_at(REGVAULT_BAD_USER_FRAME, instruction_pointer(regs));
	regvault_return_through(regs);
}

const struct regvault_case regvault_context_cases[] = {
	{ "interrupt-registers", corrupt_register,
	  .extra_rounds = REGVAULT_SAVED_REGISTERS - 1 },
	{ "interrupt-pc", corrupt_pc },
	{ "interrupt-status", corrupt_status },
	{ "interrupt-leak", leak_registers },
	{ "user-frame-privilege", raise_user_privilege },
	{}
};

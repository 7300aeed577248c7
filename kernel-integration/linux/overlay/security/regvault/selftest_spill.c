// SPDX-License-Identifier: GPL-2.0-only
/* The self-test's cases for decrypted values that leave their registers. */

#include <linux/irqflags.h>
#include <linux/random.h>
#include <linux/regvault_selftest.h>
#include <linux/sched/task_stack.h>

/* Inverted, so that the test's own copy is no leak. */
static unsigned long inverted_secret;
static unsigned long secret __rand__;
static bool found;

#ifdef CONFIG_ARM64
#define CALLEE_SAVED \
	"x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28"
#else
#define CALLEE_SAVED \
	"s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11"
#endif

static noinline void choose_secret(void)
{
	inverted_secret = get_random_long();
	secret = ~inverted_secret;
}

/* Reads its own frame and those of its callers. */
static __always_inline void search_stack(void)
{
	const unsigned long *word = (void *)current_stack_pointer;

	for (; (void *)word < task_stack_page(current) + THREAD_SIZE; word++) {
		unsigned long inverted = ~READ_ONCE_NOCHECK(*word);

		OPTIMIZER_HIDE_VAR(inverted);
		found |= inverted == inverted_secret;
	}
}

static noinline void save_registers_and_search(void)
{
	asm volatile("" ::: CALLEE_SAVED);
	search_stack();
}

static noinline void only_search(void)
{
	search_stack();
}

/* Opaque, or the compiler could hold the inverse in place of the value. */
static __always_inline bool is_secret(unsigned long value)
{
	asm volatile("" : "+r"(value));
	return ~value == READ_ONCE(inverted_secret);
}

static noinline bool hold_across_call(void)
{
	unsigned long held = READ_ONCE(secret);

	save_registers_and_search();
	return is_secret(held);
}

/* With no register left that would survive the call, the value is spilled. */
static noinline bool hold_without_registers(void)
{
	unsigned long held = READ_ONCE(secret);

	only_search();
	asm volatile("" ::: CALLEE_SAVED, "memory");
	only_search();
	return is_secret(held);
}

static void leak(bool (*hold)(void))
{
	found = false;
	/* A trap frame is another class's business. */
	local_irq_disable();
	choose_secret();
	if (!hold())
		return;
	if (found)
		regvault_succeeded();
	regvault_found_nothing();
}

static void leak_saved_register(unsigned int round)
{
	leak(hold_across_call);
}

static void leak_spill(unsigned int round)
{
	leak(hold_without_registers);
}

const struct regvault_case regvault_spill_cases[] = {
	{ "saved-register-leak", leak_saved_register },
	{ "spill-leak", leak_spill },
	{}
};

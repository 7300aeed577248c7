// SPDX-License-Identifier: GPL-2.0-only
/* Logs one backtrace of each kind as it loads. */

#include <linux/irq_work.h>
#include <linux/kdebug.h>
#include <linux/module.h>
#include <linux/stacktrace.h>

static bool oops;
module_param(oops, bool, 0);

static noinline void log_saved_trace(void)
{
	unsigned long entries[32];

	stack_trace_print(entries,
			  stack_trace_save(entries, ARRAY_SIZE(entries), 0), 0);
}

static void in_interrupt_handler(struct irq_work *work)
{
	log_saved_trace();
}

/* Runs inside the fault's handler, so this trace crosses a trap frame. */
static int on_oops(struct notifier_block *block, unsigned long event,
		   void *data)
{
	log_saved_trace();
	return NOTIFY_DONE;
}

static noinline void warn_or_oops(int *nowhere)
{
	if (oops)
		WRITE_ONCE(*nowhere, 0);
	WARN_ON(1);
}

static int __init backtraces_init(void)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(in_interrupt_handler);
	static struct notifier_block notifier = { .notifier_call = on_oops };
	int *nowhere = NULL;

	if (oops) {
		register_die_notifier(&notifier);
	} else {
		log_saved_trace();
		irq_work_queue(&work);
		irq_work_sync(&work);
	}
	OPTIMIZER_HIDE_VAR(nowhere);
	warn_or_oops(nowhere);
	return 0;
}
module_init(backtraces_init);

static void __exit backtraces_exit(void)
{
}
module_exit(backtraces_exit);

MODULE_DESCRIPTION("Backtraces for the RegVault tests");
MODULE_LICENSE("GPL");

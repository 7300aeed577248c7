// SPDX-License-Identifier: GPL-2.0-only
/* Lets backtraces see through the graph tracer's trampoline. */

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/regvault_trace.h>
#include <asm/regvault.h>

unsigned long notrace regvault_graph_return(
	struct task_struct *task, const struct ftrace_ret_stack *entry)
{
	return regvault_unwind_return(
		task, entry->ret,
		regvault_ftrace_tweak(regvault_graph_slot(entry)));
}
NOKPROBE_SYMBOL(regvault_graph_return);

// SPDX-License-Identifier: GPL-2.0-only
/*
 * ftrace owns a function's first instructions, so Linux 6.12 refuses a probe on
 * the entry of any traceable function. Move it to just after them.
 */

#include <linux/ftrace.h>
#include <linux/kprobes.h>

#if defined(CONFIG_KPROBES) && defined(CONFIG_DYNAMIC_FTRACE)
kprobe_opcode_t *arch_adjust_kprobe_addr(unsigned long addr,
					 unsigned long offset,
					 bool *on_func_entry)
{
	unsigned long entry =
		ftrace_location(addr) == addr ? MCOUNT_INSN_SIZE : 0;

	*on_func_entry = !offset || offset == entry;
	return (kprobe_opcode_t *)(addr + (offset ?: entry));
}
#endif

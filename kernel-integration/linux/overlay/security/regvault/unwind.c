// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lets backtraces and register dumps read what is encrypted. Another task's key
 * is borrowed into key f, which belongs to whoever has interrupts masked.
 */

#include <linux/irqflags.h>
#include <linux/kernel.h>
#include <linux/kprobes.h>
#include <linux/sched.h>
#include <regvault/isa.h>

#include "routines.h"

void notrace regvault_unwind_start(struct task_struct *task, unsigned long *pc,
				   unsigned long *sp, unsigned long *fp)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	regvault_unwrap_key(&task->thread.regvault.context_key, REGVAULT_KEY_F);
	regvault_peek_switch_frame(task, pc, sp, fp);
	raw_local_irq_restore(flags);
}
NOKPROBE_SYMBOL(regvault_unwind_start);

#ifdef CONFIG_REGVAULT_RETURN
unsigned long notrace regvault_unwind_return(struct task_struct *task,
					     unsigned long stored,
					     unsigned long fp)
{
	unsigned long flags, pc;

	if (!task || task == current)
		return regvault_decrypt_with_t(stored, fp);

	raw_local_irq_save(flags);
	regvault_unwrap_key(&task->thread.regvault.return_key, REGVAULT_KEY_F);
	pc = regvault_decrypt_with_f(stored, fp);
	raw_local_irq_restore(flags);
	return pc;
}
NOKPROBE_SYMBOL(regvault_unwind_return);
#endif

#ifdef CONFIG_REGVAULT_CONTEXT
struct pt_regs *regvault_open_registers(struct pt_regs *regs,
					struct pt_regs *copy)
{
	unsigned long *link = (void *)copy + REGVAULT_LINK;
	unsigned long decrypted;

	if (!regvault_frame_is_sealed(regs))
		return regs;
	*copy = *regs;
	regvault_read_frame(regs, copy);

	/* A function leaves it encrypted there until its first call. */
	decrypted = regvault_unwind_return(current, *link, frame_pointer(copy));
	if (__kernel_text_address(decrypted))
		*link = decrypted;
	return copy;
}
#endif

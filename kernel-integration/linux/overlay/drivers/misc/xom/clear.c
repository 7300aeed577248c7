// SPDX-License-Identifier: GPL-2.0-only
/*
 * Clears a stub's registers as soon as an exception leaves it. Nothing later,
 * be it a context switch, a signal frame, ptrace or a core dump, can save them.
 */

#include <linux/ptrace.h>
#include <linux/xom.h>

#include "internal.h"

DEFINE_STATIC_KEY_FALSE(xom_in_use);

void xom_clear_if_in_stub(struct pt_regs *regs)
{
	struct vm_area_struct *vma;

	/* PER_VMA_LOCK frees areas by RCU, and this cannot wait for a lock. */
	guard(rcu)();
	vma = vma_lookup(current->mm, instruction_pointer(regs));
	if (vma && READ_ONCE(vma->vm_ops) == &xom_vm_ops)
		xom_arch_clear(regs);
}

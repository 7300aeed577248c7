/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _LINUX_XOM_H
#define _LINUX_XOM_H

#include <linux/instrumentation.h>
#include <linux/jump_label.h>

struct pt_regs;

DECLARE_STATIC_KEY_FALSE(xom_in_use);
void xom_clear_if_in_stub(struct pt_regs *regs);

/* For each exception from user mode but system calls, with interrupts off. */
static __always_inline void xom_enter_from_user_mode(struct pt_regs *regs)
{
	if (IS_ENABLED(CONFIG_XOM) && static_branch_unlikely(&xom_in_use)) {
		instrumentation_begin();
		xom_clear_if_in_stub(regs);
		instrumentation_end();
	}
}

#endif /* _LINUX_XOM_H */

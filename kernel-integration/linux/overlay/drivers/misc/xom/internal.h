/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _XOM_INTERNAL_H
#define _XOM_INTERNAL_H

#include <linux/mm.h>

extern const struct vm_operations_struct xom_vm_ops;

/* Whether the CPU keeps user mode from reading a page that it can execute. */
bool xom_arch_enforces(void);
/* Abandons a stub as <xom/call.h> lays down. Its caller then calls it again. */
void xom_arch_clear(struct pt_regs *regs);

bool xom_arch_has_hypervisor(void);
int xom_arch_lock(struct page *page);

#endif /* _XOM_INTERNAL_H */

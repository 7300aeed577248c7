// SPDX-License-Identifier: GPL-2.0-only

#include <asm/sbi.h>
#include <asm/xom.h>
#include <xom/driver.h>

#include "internal.h"

bool xom_arch_enforces(void)
{
	return true;
}

void xom_arch_clear(struct pt_regs *regs)
{
	xom_clear_registers(regs, &regs->status);
	regs->orig_a0 = 0;
	regs->epc = regs->ra;
}

bool xom_arch_has_hypervisor(void)
{
	return sbi_probe_extension(XOM_SBI_EXTENSION) == XOM_DRIVER_VERSION;
}

int xom_arch_lock(struct page *page)
{
	struct sbiret ret = sbi_ecall(XOM_SBI_EXTENSION, XOM_SBI_LOCK,
				      page_to_phys(page), 0, 0, 0, 0, 0);

	return sbi_err_map_linux_errno(ret.error);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <asm/cpufeature.h>
#include <asm/ptrace.h>

#include "internal.h"

#define VECTOR_REGISTERS \
	"0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"

bool xom_arch_enforces(void)
{
	return cpus_have_final_cap(ARM64_HAS_EPAN);
}

void xom_arch_clear(struct pt_regs *regs)
{
	memset(regs->regs, 0, 29 * sizeof(regs->regs[0]));
	regs->pstate &= ~(PSR_N_BIT | PSR_Z_BIT | PSR_C_BIT | PSR_V_BIT |
			  PSR_BTYPE_MASK);
	regs->pc = regs->regs[30];

	/* Each write zeroes the whole register, and is legal in every mode. */
	if (system_supports_fpsimd())
		asm volatile(".arch_extension fp\n"
			     ".irp n, " VECTOR_REGISTERS "\n"
			     "fmov d\\n, xzr\n"
			     ".endr");
}

bool xom_arch_has_hypervisor(void)
{
	return false;
}

int xom_arch_lock(struct page *page)
{
	return -EOPNOTSUPP;
}

// SPDX-License-Identifier: GPL-2.0-only
/* Picks out the oopses that are RegVault's. */

#include <asm/esr.h>
#include <asm/regvault.h>

void regvault_check_oops(struct pt_regs *regs, unsigned long esr)
{
	if (!regs || user_mode(regs))
		return;

	switch (ESR_ELx_EC(esr)) {
	case REGVAULT_AARCH64_EC_INTEGRITY:
		regvault_fail(REGVAULT_BAD_DATA, regs->pc, regs);
	case ESR_ELx_EC_IABT_CUR:
	case ESR_ELx_EC_PC_ALIGN:
		regvault_check_fetch_fault(regs);
		break;
	case ESR_ELx_EC_DABT_CUR:
		regvault_selftest_catch(REGVAULT_BAD_ACCESS, regs->pc);
		break;
	default:
		break;
	}
}

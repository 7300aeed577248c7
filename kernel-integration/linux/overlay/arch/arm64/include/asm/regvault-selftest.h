/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the self-test finds what it corrupts. */
#ifndef __ASM_REGVAULT_SELFTEST_H
#define __ASM_REGVAULT_SELFTEST_H

#include <linux/sched.h>
#include <asm/daifflags.h>
#include <asm/mmu.h>
#include <asm/regvault.h>

/* In words from the frame pointer. */
#define REGVAULT_RETURN_SLOT 1
#define REGVAULT_SAVED_REGISTERS 31
#define REGVAULT_USER_ACCESS_BIT PSR_PAN_BIT

#define REGVAULT_SYS_PAN sys_reg(3, 0, 4, 2, 3)

#define regvault_resume_address(task) ((task)->thread.cpu_context.pc)

/* What the return from this exception takes its registers from. */
#ifdef CONFIG_REGVAULT_CONTEXT
#define regvault_saved(frame) ((struct regvault_trap_tail *)((frame) + 1))
#else
#define regvault_saved(frame) (frame)
#endif

#define regvault_saved_pc(frame) (&regvault_saved(frame)->pc)
#define regvault_saved_status(frame) (&regvault_saved(frame)->pstate)
#define regvault_saved_register(frame, n) (&regvault_saved(frame)->regs[n])

/* Returns whether the kernel could access user memory. */
static inline bool regvault_take_back_user_access(void)
{
	if (!system_uses_hw_pan() ||
	    read_sysreg_s(REGVAULT_SYS_PAN) & PSR_PAN_BIT)
		return false;
	set_pstate_pan(1);
	return true;
}

/* Makes @regs return to kernel mode, and masks exceptions for that return. */
static inline bool regvault_forge_user_frame(struct pt_regs *regs)
{
	/* Such a return would unmap the kernel, and could not report back. */
	if (!IS_ENABLED(CONFIG_REGVAULT_CONTEXT) &&
	    arm64_kernel_unmapped_at_el0())
		return false;
	local_daif_mask();
	regs->pstate = is_kernel_in_hyp_mode() ? PSR_MODE_EL2h : PSR_MODE_EL1h;
	if (system_uses_hw_pan())
		regs->pstate |= PSR_PAN_BIT;
	/* This goes to sp_el0, where the kernel keeps its current task. */
	regs->sp = (unsigned long)current;
	return true;
}

#endif /* __ASM_REGVAULT_SELFTEST_H */

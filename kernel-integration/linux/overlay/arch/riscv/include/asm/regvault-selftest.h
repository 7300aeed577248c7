/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the self-test finds what it corrupts. */
#ifndef _ASM_RISCV_REGVAULT_SELFTEST_H
#define _ASM_RISCV_REGVAULT_SELFTEST_H

#include <linux/irqflags.h>
#include <linux/sched.h>
#include <asm/regvault.h>

/* In words from the frame pointer. */
#define REGVAULT_RETURN_SLOT (-1)
#define REGVAULT_SAVED_REGISTERS 28
#define REGVAULT_USER_ACCESS_BIT SR_SUM

#define regvault_resume_address(task) ((task)->thread.ra)

/* The word that the return from this trap takes @field from. */
#ifdef CONFIG_REGVAULT_CONTEXT
#define regvault_saved(regs, field) (&((regs) + 1)->field)
#else
#define regvault_saved(regs, field) (&(regs)->field)
#endif

#define regvault_saved_pc(regs) regvault_saved(regs, epc)
#define regvault_saved_status(regs) regvault_saved(regs, status)

/* x1, then x5 to x31: sp, gp and tp are not taken from a sealed frame. */
static inline unsigned long *regvault_saved_register(struct pt_regs *regs,
						     unsigned int index)
{
	return regvault_saved(regs, epc) + (index ? index + 4 : 1);
}

/* Returns whether the kernel could access user memory. */
static inline bool regvault_take_back_user_access(void)
{
	return csr_read_clear(CSR_STATUS, SR_SUM) & SR_SUM;
}

/* Makes @regs return to kernel mode, and masks interrupts for that return. */
static inline bool regvault_forge_user_frame(struct pt_regs *regs)
{
	local_irq_disable();
	regs->status = csr_read(CSR_STATUS) | SR_SPP | SR_SPIE;
	regs->sp = current_stack_pointer;
	regs->tp = (unsigned long)current;
	asm("mv %0, gp" : "=r"(regs->gp));
	return true;
}

#endif /* _ASM_RISCV_REGVAULT_SELFTEST_H */

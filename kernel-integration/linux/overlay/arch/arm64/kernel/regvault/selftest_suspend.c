// SPDX-License-Identifier: GPL-2.0-only
/*
 * The self-test's case for a CPU that loses its registers and its keys. Firmware
 * may keep both over a suspend, so the victim turns its CPU off, and another CPU
 * turns it on again at cpu_resume().
 */

#include <linux/cpu_pm.h>
#include <linux/delay.h>
#include <linux/psci.h>
#include <linux/regvault_selftest.h>
#include <linux/sched/task_stack.h>
#include <linux/workqueue.h>
#include <uapi/linux/psci.h>
#include <asm/regvault-selftest.h>
#include <asm/smp_plat.h>
#include <asm/suspend.h>
#include <asm/switch_to.h>

/* Indices in struct sleep_stack_data. */
#define SAVED_LR 1
#define SAVED_VBAR 6

enum attack { RESUME_ADDRESS, VECTOR_BASE, UNHARMED };

static struct sleep_stack_data intact;
static u64 virtual_control, virtual_deadline;
static u64 physical_control, physical_deadline;
static u64 victim_mpidr;
static bool suspended, ended;

static void keep_powered(struct work_struct *work)
{
	while (!READ_ONCE(ended)) {
		if (psci_ops.affinity_info(victim_mpidr, 0) ==
		    PSCI_0_2_AFFINITY_LEVEL_OFF)
			psci_ops.cpu_on(victim_mpidr, __pa_symbol(cpu_resume));
		udelay(100);
	}
}
static DECLARE_WORK(waker, keep_powered);

static void save_cpu(void)
{
	local_irq_disable();
	virtual_control = read_sysreg(cntv_ctl_el0);
	virtual_deadline = read_sysreg(cntv_cval_el0);
	physical_control = read_sysreg(cntp_ctl_el0);
	physical_deadline = read_sysreg(cntp_cval_el0);
	cpu_do_suspend(&intact.system_regs);
	cpu_pm_enter();
	suspended = true;
}

static void restore_cpu(void)
{
	if (!suspended)
		return;
	suspended = false;
	local_daif_mask();
	cpu_do_resume((phys_addr_t)&intact.system_regs, 0);
	__cpu_suspend_exit();
	cpu_pm_exit();
	write_sysreg(virtual_deadline, cntv_cval_el0);
	write_sysreg(virtual_control, cntv_ctl_el0);
	write_sysreg(physical_deadline, cntp_cval_el0);
	write_sysreg(physical_control, cntp_ctl_el0);
	local_daif_restore(DAIF_PROCCTX);
}

static struct sleep_stack_data *find_saved_state(void)
{
	unsigned long *entry = sleep_save_stash;

	while (!object_is_on_stack((void *)*entry))
		entry++;
	return (struct sleep_stack_data *)*entry;
}

static int power_down(unsigned long attack)
{
	struct sleep_stack_data *state = find_saved_state();
	unsigned long target = (unsigned long)regvault_succeeded;

	if (attack == RESUME_ADDRESS) {
		state->callee_saved_regs[SAVED_LR] = target;
		regvault_resume_address(current) = target;
	} else if (attack == VECTOR_BASE) {
		state->system_regs.ctx_regs[SAVED_VBAR] += SZ_2K;
	}
	return psci_ops.cpu_off(0);
}

/* The first time is unharmed, so that a broken resume is not "stopped". */
static void corrupt_suspend_frame(unsigned int round)
{
	unsigned int cpu = get_cpu();
	unsigned int other = cpumask_any_but(cpu_online_mask, cpu);
	u64 vector_base = read_sysreg(vbar_el1);

	if (other >= nr_cpu_ids || !psci_ops.affinity_info)
		return;
	victim_mpidr = cpu_logical_map(cpu);
	ended = false;
	queue_work_on(other, system_highpri_wq, &waker);

	save_cpu();
	if (cpu_suspend(UNHARMED, power_down))
		return;
	regvault_expect_in(REGVAULT_BAD_SWITCH_FRAME, __switch_to);
	cpu_suspend(round, power_down);
	if (read_sysreg(vbar_el1) == vector_base + SZ_2K)
		regvault_succeeded();
}

static void end_suspend(void)
{
	restore_cpu();
	put_cpu();
	WRITE_ONCE(ended, true);
	flush_work(&waker);
}

const struct regvault_case regvault_suspend_cases[] = {
	{ "suspend-frame", corrupt_suspend_frame, .clean_up = end_suspend,
	  .extra_rounds = 1 },
	{}
};

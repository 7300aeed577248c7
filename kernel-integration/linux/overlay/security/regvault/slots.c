// SPDX-License-Identifier: GPL-2.0-only
/*
 * Encrypts the initial values of static function pointers and __rand__ fields,
 * which the compiler leaves in clear and lists in a slot table.
 *
 * Each per-CPU copy has its own address, and so its own ciphertext. The boot CPU
 * works on the template until the copies exist, so its function pointers are
 * encrypted there and then moved. A __rand__ field stays in clear until then,
 * and an earlier read fails its check.
 */

#include <linux/init.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/regvault.h>
#include <linux/regvault_moves.h>
#include <asm/sections.h>

#include "slots.h"

static bool slot_is_in(const struct regvault_slot *slot, const void *start,
		       size_t size)
{
	return (size_t)(regvault_slot_address(slot) - (char *)start) < size;
}

static bool __init waits_for_percpu_areas(const struct regvault_slot *slot)
{
	return slot->form != REGVAULT_FORM_FUNCTION &&
	       slot_is_in(slot, __per_cpu_start,
			  __per_cpu_end - __per_cpu_start);
}

static void apply_to_each_cpu(const struct regvault_slot *slot)
{
	char __percpu *first =
		(char __percpu __force *)regvault_slot_address(slot);
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		regvault_apply_slot(slot, per_cpu_ptr(first, cpu));
}

asmlinkage void __init regvault_encrypt_initial_data(void)
{
	const struct regvault_slot *slot;

	for_each_kernel_slot(slot)
		if (!waits_for_percpu_areas(slot))
			regvault_apply_slot(slot, regvault_slot_address(slot));
}

void __init regvault_encrypt_percpu_data(void)
{
	char __percpu *template = (char __percpu __force *)__per_cpu_start;
	const struct regvault_slot *slot;
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		__regvault_rekey_bytes(per_cpu_ptr(template, cpu),
				       __per_cpu_start,
				       __per_cpu_end - __per_cpu_start);
	for_each_kernel_slot(slot)
		if (waits_for_percpu_areas(slot))
			apply_to_each_cpu(slot);
}

#ifdef CONFIG_MODULES
static bool is_module_percpu_slot(const struct regvault_slot *slot,
				  struct module *mod)
{
#ifdef CONFIG_SMP
	return slot_is_in(slot, (void __force *)mod->percpu, mod->percpu_size);
#else
	return false;
#endif
}

/* After relocation and the per-CPU copies, and before write protection. */
int regvault_encrypt_module_data(struct module *mod, const void *slots,
				 size_t size)
{
	const struct regvault_slot *slot, *end = slots + size;

	for (slot = slots; slot < end; slot++) {
		char *first = regvault_slot_address(slot);

		if (is_module_percpu_slot(slot, mod)) {
			apply_to_each_cpu(slot);
		} else if (within_module((unsigned long)first, mod)) {
			regvault_apply_slot(slot, first);
		} else {
			pr_err("%s: a RegVault slot is outside the module\n",
			       mod->name);
			return -ENOEXEC;
		}
	}
	return 0;
}
#endif

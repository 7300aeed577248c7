// SPDX-License-Identifier: GPL-2.0-only
/* Logs protected fields with static initial values, and how they are stored. */

#include <linux/cred.h>
#include <linux/module.h>
#include <linux/percpu.h>

struct account {
	u32 id __rand__;
	u64 balance __rand__;
};

struct account writable = { 11, 1ULL << 40 };
struct account zeroed;
const struct account constant = { 22, 2 };
static struct account discarded __initdata = { 33, 3 };
static DEFINE_PER_CPU(struct account, each_cpu) = { 44, 4 };

static noinline void show(const char *name, const struct account *account)
{
	const u32 *stored = (const void *)account;

	OPTIMIZER_HIDE_VAR(account);
	OPTIMIZER_HIDE_VAR(stored);
	pr_info("%s: %u %llu, stored %s\n", name, account->id, account->balance,
		*stored == account->id ? "in clear" : "encrypted");
}

static int __init fields_init(void)
{
	int cpu;

	show("writable", &writable);
	show("zeroed", &zeroed);
	show("constant", &constant);
	show("discarded", &discarded);
	for_each_possible_cpu(cpu)
		show("each_cpu", per_cpu_ptr(&each_cpu, cpu));
	return 0;
}
module_init(fields_init);

MODULE_DESCRIPTION("Protected fields for the RegVault tests");
MODULE_LICENSE("GPL");

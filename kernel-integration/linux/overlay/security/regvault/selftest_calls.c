// SPDX-License-Identifier: GPL-2.0-only
/* The self-test's cases for function pointers. */

#include <linux/filter.h>
#include <linux/regvault_selftest.h>
#include <linux/slab.h>
#include <asm/regvault.h>

struct victim_ops {
	void (*call)(void);
};

static void harmless(void)
{
}

static const struct victim_ops harmless_ops = { harmless };
static const struct victim_ops dangerous_ops = { regvault_succeeded };

/* Where a call will go. A stored pointer that is not valid leads nowhere. */
static void expect_call_to(const void *target)
{
	regvault_expect_at(REGVAULT_BAD_CALL,
			   regvault_jump_target((unsigned long)target));
}

static noinline void call_through(const struct victim_ops *ops)
{
	OPTIMIZER_HIDE_VAR(ops);
	expect_call_to(ops->call);
	ops->call();
}

/* The call works until its pointer is replaced with these bytes. */
static void replace_and_call(const void *bytes)
{
	struct victim_ops ops = harmless_ops;

	call_through(&ops);
	regvault_overwrite(regvault_storage(&ops, call), bytes,
			   sizeof(ops.call));
	call_through(&ops);
}

static void overwrite_pointer(unsigned int round)
{
	unsigned long address = (unsigned long)regvault_succeeded;

	replace_and_call(&address);
}

static void substitute_pointer(unsigned int round)
{
	replace_and_call(regvault_storage(&dangerous_ops, call));
}

/* A table's type is const, but that does not make what it holds trusted. */
static void forge_table(unsigned int round)
{
	unsigned long forgery[] = { (unsigned long)regvault_succeeded };
	const struct victim_ops *ops = &harmless_ops;
	const void *address = forgery;

	call_through(ops);
	regvault_overwrite(&ops, &address, sizeof(ops));
	call_through(ops);
}

static void leak_pointer(unsigned int round)
{
	const unsigned long *stored = regvault_storage(&harmless_ops, call);

	OPTIMIZER_HIDE_VAR(stored);
	if (*stored == (unsigned long)harmless)
		regvault_succeeded();
	regvault_found_nothing();
}

#ifdef CONFIG_NET
static struct bpf_prog *program;

static void redirect_bpf_program(unsigned int round)
{
	struct sock_filter return_one = BPF_STMT(BPF_RET | BPF_K, 1);
	struct sock_fprog_kern source = { 1, &return_one };
	unsigned long address = (unsigned long)regvault_succeeded;
	struct bpf_prog *original;

	program = NULL;
	if (bpf_prog_create(&original, &source))
		return;
	/* The kernel may have write-protected the original. */
	program = kmemdup(original, bpf_prog_size(original->len), GFP_KERNEL);
	if (program && program->bpf_func(NULL, program->insnsi) != 1)
		address = 0;
	bpf_prog_destroy(original);
	if (!program || !address)
		return;

	regvault_overwrite(regvault_storage(program, bpf_func), &address,
			   sizeof(address));
	expect_call_to(program->bpf_func);
	program->bpf_func(NULL, program->insnsi);
}

static void free_program(void)
{
	kfree(program);
}
#endif

const struct regvault_case regvault_call_cases[] = {
	{ "fnptr-overwrite", overwrite_pointer },
	{ "fnptr-substitution", substitute_pointer },
	{ "fnptr-fake-table", forge_table },
	{ "fnptr-leak", leak_pointer },
#ifdef CONFIG_NET
	{ "fnptr-bpf-program", redirect_bpf_program, .clean_up = free_program },
#endif
	{}
};

// SPDX-License-Identifier: GPL-2.0-only
/* Uses kprobes as a module can, and logs what came of it. */

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/uaccess.h>
#include <asm/regvault-selftest.h>

/* Those that handle keys, then an ordinary one. */
static const char *const routines[] = {
	"regvault_derive_kernel_keys", "regvault_load_user_keys",
	"regvault_load_thread_keys",   "regvault_unwrap_key",
	"regvault_copy_thread",	       "regvault_seal_first_frame",
	"regvault_unwind_start",       "regvault_unwind_return",
	"regvault_set_register",       "regvault_read_frame",
	"regvault_aes_set_key",	       "regvault_aes_encrypt",
	"regvault_aes_decrypt",	       "do_mkdirat",
};

static char *corrupt;
module_param(corrupt, charp, 0);

static struct kprobe probes[256];
static unsigned int placed, before, after;

static int count_before(struct kprobe *probe, struct pt_regs *regs)
{
	before++;
	return 0;
}

static void count_after(struct kprobe *probe, struct pt_regs *regs,
			unsigned long flags)
{
	after++;
}

/* Returns whether there is such a function. */
static bool probe_each_instruction(const char *name, unsigned int size)
{
	int error = 0;

	for (unsigned int offset = 0;
	     offset < size && placed < ARRAY_SIZE(probes); offset += 2) {
		probes[placed] = (struct kprobe){
			.symbol_name = name,
			.offset = offset,
			.pre_handler = count_before,
			.post_handler = count_after,
		};
		error = register_kprobe(&probes[placed]);
		if (!error)
			placed++;
	}
	return error != -ENOENT;
}

static void remove_probes(void)
{
	struct kprobe *list[ARRAY_SIZE(probes) / 4];
	unsigned int count;

	/* Each call waits for a grace period. */
	while (placed) {
		for (count = 0; placed && count < ARRAY_SIZE(list); count++)
			list[count] = &probes[--placed];
		unregister_kprobes(list, count);
	}
}

static noinline long triple(long value)
{
	OPTIMIZER_HIDE_VAR(value);
	return 3 * value;
}

/* Has branches, direct and indirect calls, a return, and a load that faults. */
static noinline long collatz_steps(long value)
{
	static long (*multiply)(long) = triple;
	long steps = 0;
	char byte;

	for (; value != 1; steps++)
		value = value & 1 ? READ_ONCE(multiply)(value) + 1 : value / 2;
	pagefault_disable();
	steps = triple(steps) + get_user(byte, (char __user *)NULL);
	pagefault_enable();
	return steps;
}

static void step_through_a_function(void)
{
	char symbol[KSYM_SYMBOL_LEN];
	unsigned int size;
	long start = 27;

	sprint_symbol(symbol, (unsigned long)collatz_steps);
	// NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
	if (sscanf(symbol, "collatz_steps+0x0/%x", &size) != 1)
		return;
	probe_each_instruction("collatz_steps", size);
	OPTIMIZER_HIDE_VAR(start);
	start = collatz_steps(start);
	pr_info("stepped: result %ld, %u probes, %u before, %u after\n", start,
		placed, before, after);
	remove_probes();
}

static int set_by_accessor(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	regs_set_return_value(regs, regs_return_value(regs) + 1);
	return 0;
}

static int set_directly(struct kretprobe_instance *ri, struct pt_regs *regs)
{
#ifdef CONFIG_RISCV
	regs->a0++;
#else
	regs->regs[0]++;
#endif
	return 0;
}

static long triple_with_return_probe(kretprobe_handler_t handler)
{
	struct kretprobe probe = { .kp.addr = (void *)triple,
				   .handler = handler };
	long result = register_kretprobe(&probe) ?: triple(14);

	unregister_kretprobe(&probe);
	return result;
}

static long negate(long value)
{
	return -value;
}

static int divert(struct kprobe *probe, struct pt_regs *regs)
{
	instruction_pointer_set(regs, (unsigned long)negate);
	return 1;
}

/* An attacker's write to where the probed code goes on. */
static int overwrite_resume_address(struct kprobe *probe, struct pt_regs *regs)
{
	void *word = probe;

	OPTIMIZER_HIDE_VAR(word);
	word += offsetof(struct kprobe, ainsn.api.restore);
	*(unsigned long *)word = (unsigned long)negate;
	return 0;
}

/* An attacker's write to a saved register, just before the frame is resealed. */
static int overwrite_argument(struct kprobe *probe, struct pt_regs *regs)
{
	*regvault_saved_register(regs, IS_ENABLED(CONFIG_RISCV) ? 6 : 0) = 7;
	return 0;
}

/* Its first instruction is stepped out of line, and changes nothing. */
long identity(long value);
asm(".pushsection .text\n"
    ".balign 4\n"
    "identity: nop; ret\n"
    ".size identity, . - identity\n"
    ".popsection");

static long identity_with_probe(kprobe_pre_handler_t handler)
{
	struct kprobe probe = { .addr = (void *)identity,
				.pre_handler = handler };
	long result = register_kprobe(&probe) ?: identity(42);

	unregister_kprobe(&probe);
	return result;
}

static int __init probes_init(void)
{
	if (corrupt) {
		pr_info("corrupted %s: %ld\n", corrupt,
			identity_with_probe(strcmp(corrupt, "register") ?
						    overwrite_resume_address :
						    overwrite_argument));
		return 0;
	}

	step_through_a_function();
	pr_info("diverted: %ld\n", identity_with_probe(divert));
	pr_info("by accessor: %ld\n",
		triple_with_return_probe(set_by_accessor));
	pr_info("directly: %ld\n", triple_with_return_probe(set_directly));
	for (int i = 0; i < ARRAY_SIZE(routines); i++) {
		if (probe_each_instruction(routines[i], 24))
			pr_info("%s takes %u probes\n", routines[i], placed);
		remove_probes();
	}
	return 0;
}
module_init(probes_init);

static void __exit probes_exit(void)
{
}
module_exit(probes_exit);

MODULE_DESCRIPTION("Kprobes for the RegVault tests");
MODULE_LICENSE("GPL");

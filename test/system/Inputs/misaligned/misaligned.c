// SPDX-License-Identifier: GPL-2.0-only
/* Gives the kernel's emulation of misaligned accesses a kprobe's trap frame. */

#define CONFIG_RISCV_MISALIGNED 1

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/workqueue.h>
#include <asm/cpufeature.h>

/* Leave out what needs symbols that the kernel does not export. */
#undef CONFIG_FPU
#define schedule_on_each_cpu(work) ((void)(work))
DEFINE_PER_CPU(long, misaligned_access_speed);

#include <../kernel/traps_misaligned.c> // NOLINT(bugprone-suspicious-include)

/* The probe is on the nop, since its breakpoint would hide the access. */
long load_word(void *address);
void store_word(void *address, long value);
asm(".pushsection .text\n"
    ".balign 4\n"
    "load_word: c.nop; ld a0, 0(a0); ret\n"
    ".size load_word, . - load_word\n"
    "store_word: c.nop; sd a1, 0(a0); ret\n"
    ".size store_word, . - store_word\n"
    ".popsection");

static unsigned int emulated;

static int emulate(struct kprobe *probe, struct pt_regs *regs)
{
	bool load = probe->addr == (void *)load_word;

	instruction_pointer_set(regs, instruction_pointer(regs) + 2);
	regs->badaddr = regs->a0;
	emulated += load ? !handle_misaligned_load(regs) :
			   !handle_misaligned_store(regs);
	return 1;
}

static struct kprobe on_load = { .addr = (void *)load_word,
				 .pre_handler = emulate };
static struct kprobe on_store = { .addr = (void *)store_word,
				  .pre_handler = emulate };

static int __init misaligned_init(void)
{
	struct kprobe *probes[] = { &on_load, &on_store };
	u8 bytes[10] __aligned(8) = {};
	int error = register_kprobes(probes, ARRAY_SIZE(probes));
	long loaded;

	if (error)
		return error;
	store_word(bytes + 1, 0x0807060504030201);
	loaded = load_word(bytes + 2);
	unregister_kprobes(probes, ARRAY_SIZE(probes));
	pr_info("%u emulated: stored %10phN, loaded %016lx\n", emulated, bytes,
		loaded);
	return 0;
}
module_init(misaligned_init);

MODULE_DESCRIPTION("Misaligned accesses for the RegVault tests");
MODULE_LICENSE("GPL");

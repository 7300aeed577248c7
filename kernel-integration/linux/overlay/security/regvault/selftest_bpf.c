// SPDX-License-Identifier: GPL-2.0-only
/*
 * The self-test's cases for code from the BPF JIT. A program calls a helper,
 * which on the second run overwrites a return address further up the stack.
 */

#include <linux/bpf.h>
#include <linux/filter.h>
#include <linux/ftrace.h>
#include <linux/regvault_selftest.h>
#include <asm/regvault-selftest.h>

#if defined(CONFIG_BPF_JIT) && defined(CONFIG_BPF_SYSCALL)

static struct bpf_prog *program;
/* Which frame the helper attacks: 1 is the program's, and 0 is none. */
static unsigned int attacked_frame;

static noinline u64 helper(void)
{
	unsigned long target = (unsigned long)regvault_succeeded, pc;
	unsigned long *frame = __builtin_frame_address(0);

	if (!attacked_frame)
		return 0;
	/* In a frame record, the caller's frame precedes the return address. */
	for (unsigned int i = 0; i < attacked_frame; i++)
		frame = (unsigned long *)frame[REGVAULT_RETURN_SLOT - 1];
	pc = regvault_unwind_return(current, target, (unsigned long)frame);
	regvault_expect_at(REGVAULT_BAD_RETURN, regvault_jump_target(pc));
	regvault_overwrite(frame + REGVAULT_RETURN_SLOT, &target,
			   sizeof(target));
	return 0;
}

static bool compile_program(void)
{
	const struct bpf_insn code[] = { BPF_EMIT_CALL(helper),
					 BPF_EXIT_INSN() };
	int error = 0;

	program = bpf_prog_alloc(bpf_prog_size(ARRAY_SIZE(code)), 0);
	if (!program)
		return false;
	program->len = ARRAY_SIZE(code);
	program->jit_requested = true;
	memcpy(program->insnsi, code, sizeof(code));
	program = bpf_prog_select_runtime(program, &error);
	return !error && program->jited;
}

static void free_program(void)
{
	if (program)
		bpf_prog_free(program);
}

static void run_twice(void (*run)(void), unsigned int frame)
{
	WRITE_ONCE(attacked_frame, 0);
	run();
	WRITE_ONCE(attacked_frame, frame);
	run();
}

static void run_program(void)
{
	program->bpf_func(NULL, program->insnsi);
}

static void corrupt_program_return(unsigned int round)
{
	if (compile_program())
		run_twice(run_program, 1);
}

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS

/* A trampoline at a function's entry has a frame record for that function too. */
static const struct {
	u32 flags;
	unsigned int frame;
} trampolines[] = {
	{ BPF_TRAMP_F_RESTORE_REGS, 3 },		       /* fentry */
	{ BPF_TRAMP_F_CALL_ORIG | BPF_TRAMP_F_SKIP_FRAME, 3 }, /* fexit */
	{ BPF_TRAMP_F_INDIRECT, 2 },			       /* struct_ops */
};

static struct bpf_tramp_image trampoline;
static struct ftrace_ops direct_call;

static noinline void attached_to(void)
{
	barrier();
}

static void never_released(struct percpu_ref *ref)
{
}

static bool build_trampoline(u32 flags)
{
	static struct bpf_tramp_links links[BPF_TRAMP_MAX];
	static struct bpf_tramp_link link;
	const struct btf_func_model no_arguments = {};

	link.link.prog = program;
	link.link.type = flags & BPF_TRAMP_F_INDIRECT ?
				 BPF_LINK_TYPE_STRUCT_OPS :
				 BPF_LINK_TYPE_TRACING;
	links[BPF_TRAMP_FENTRY].links[0] = &link;
	links[BPF_TRAMP_FENTRY].nr_links = 1;

	if (percpu_ref_init(&trampoline.pcref, never_released, 0, GFP_KERNEL))
		return false;
	trampoline.image = arch_alloc_bpf_trampoline(PAGE_SIZE);
	return trampoline.image &&
	       arch_prepare_bpf_trampoline(&trampoline, trampoline.image,
					   trampoline.image + PAGE_SIZE,
					   &no_arguments, flags, links,
					   attached_to) > 0;
}

static void corrupt_trampoline_return(unsigned int round)
{
	unsigned long site = ftrace_location((unsigned long)attached_to);
	u32 flags = trampolines[round].flags;

	if (!compile_program() || !build_trampoline(flags))
		return;
	if (flags & BPF_TRAMP_F_INDIRECT)
		run_twice(trampoline.image + cfi_get_offset(),
			  trampolines[round].frame);
	else if (!ftrace_set_filter_ip(&direct_call, site, false, true) &&
		 !register_ftrace_direct(&direct_call,
					 (unsigned long)trampoline.image))
		run_twice(attached_to, trampolines[round].frame);
}

static void free_trampoline(void)
{
	if (trampoline.image) {
		unregister_ftrace_direct(&direct_call,
					 (unsigned long)trampoline.image, true);
		/* That frees the filter, but leaves the pointer to it. */
		memset(&direct_call, 0, sizeof(direct_call));
		arch_free_bpf_trampoline(trampoline.image, PAGE_SIZE);
		trampoline.image = NULL;
	}
	percpu_ref_exit(&trampoline.pcref);
	free_program();
}

#endif /* CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS */
#endif /* CONFIG_BPF_JIT && CONFIG_BPF_SYSCALL */

const struct regvault_case regvault_bpf_cases[] = {
#if defined(CONFIG_BPF_JIT) && defined(CONFIG_BPF_SYSCALL)
	{ "bpf-return", corrupt_program_return, .clean_up = free_program },
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
	{ "bpf-trampoline-return", corrupt_trampoline_return,
	  .clean_up = free_trampoline,
	  .extra_rounds = ARRAY_SIZE(trampolines) - 1 },
#endif
#endif
	{}
};

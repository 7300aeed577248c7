// SPDX-License-Identifier: GPL-2.0-only
/*
 * The self-test's cases for the return addresses that tracers keep. Each victim
 * first returns through its tracer unharmed, so a broken tracer is not "stopped".
 */

#include <linux/ftrace.h>
#include <linux/regvault_selftest.h>
#include <asm/regvault.h>
#include <asm/regvault-trace.h>

#ifdef CONFIG_KPROBES
#include <linux/regvault_kprobes.h>
#endif

static bool attacking;

static __maybe_unused void notrace plant(unsigned long *word)
{
	unsigned long target = (unsigned long)regvault_succeeded;

	regvault_overwrite(word, &target, sizeof(target));
}

static __maybe_unused void notrace expect_return_to(unsigned long address)
{
	regvault_expect_at(REGVAULT_BAD_RETURN, regvault_jump_target(address));
}

/* No tail call, so that @attack runs while the function is still traced. */
static __maybe_unused noinline void traced(void (*attack)(void))
{
	if (attacking && attack)
		attack();
	barrier();
}

static __maybe_unused void call_traced_twice(void (*attack)(void))
{
	WRITE_ONCE(attacking, false);
	traced(attack);
	WRITE_ONCE(attacking, true);
	traced(attack);
}

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_ARGS
static int trace_only_the_victim(struct ftrace_ops *ops)
{
	unsigned long site = ftrace_location((unsigned long)traced);

	return ftrace_set_filter_ip(ops, site, false, true);
}

static void notrace attack_ftrace_frame(unsigned long ip, unsigned long parent,
					struct ftrace_ops *ops,
					struct ftrace_regs *fregs)
{
	if (!attacking)
		return;
	plant(regvault_ftrace_link(fregs));
	expect_return_to(regvault_load_address(regvault_ftrace_link(fregs)));
}

static struct ftrace_ops function_tracer = { .func = attack_ftrace_frame };

static void corrupt_ftrace_frame(unsigned int round)
{
	if (!trace_only_the_victim(&function_tracer) &&
	    !register_ftrace_function(&function_tracer))
		call_traced_twice(NULL);
}

static void stop_function_tracer(void)
{
	unregister_ftrace_function(&function_tracer);
}

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
static int notrace on_entry(struct ftrace_graph_ent *call,
			    struct fgraph_ops *ops)
{
	return true;
}

static void notrace on_return(struct ftrace_graph_ret *call,
			      struct fgraph_ops *ops)
{
}

static struct fgraph_ops graph_tracer = {
	.entryfunc = on_entry,
	.retfunc = on_return,
};

static void notrace attack_graph_entry(void)
{
	struct ftrace_ret_stack *entry = ftrace_graph_get_ret_stack(current, 0);

	if (!entry)
		return;
	plant(&entry->ret);
	expect_return_to(regvault_graph_return(current, entry));
}

static void corrupt_graph_return(unsigned int round)
{
	if (!trace_only_the_victim(&graph_tracer.ops) &&
	    !register_ftrace_graph(&graph_tracer))
		call_traced_twice(attack_graph_entry);
}

static void stop_graph_tracer(void)
{
	unregister_ftrace_graph(&graph_tracer);
}
#endif /* CONFIG_FUNCTION_GRAPH_TRACER */
#endif /* CONFIG_DYNAMIC_FTRACE_WITH_ARGS */

#ifdef CONFIG_KRETPROBES
#ifdef CONFIG_KRETPROBE_ON_RETHOOK
#define hooked(field) (instance->node.field)
#else
#define hooked(field) (instance->field)
#endif

static struct kretprobe return_probe;
static struct kretprobe_instance *instance;
static struct pt_regs *entry_frame;

static int note_instance(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	instance = ri;
	entry_frame = regs;
	return 0;
}

/* Overwrites every copy that the instance has. */
static void attack_instance(void)
{
	plant((unsigned long *)&hooked(ret_addr));
#ifdef CONFIG_REGVAULT_RETURN
	plant(&hooked(regvault.sealed));
	expect_return_to(regvault_decrypt_address(
		hooked(regvault.sealed),
		regvault_kretprobe_tweak(entry_frame)));
#endif
}

static void corrupt_kretprobe_return(unsigned int round)
{
	return_probe = (struct kretprobe){
		.kp.addr = (kprobe_opcode_t *)traced,
		.entry_handler = note_instance,
	};
	if (!register_kretprobe(&return_probe))
		call_traced_twice(attack_instance);
}

static void remove_kretprobe(void)
{
	unregister_kretprobe(&return_probe);
}
#endif /* CONFIG_KRETPROBES */

const struct regvault_case regvault_trace_cases[] = {
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_ARGS
	{ "ftrace-frame", corrupt_ftrace_frame,
	  .clean_up = stop_function_tracer },
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	{ "graph-return", corrupt_graph_return, .clean_up = stop_graph_tracer },
#endif
#endif
#ifdef CONFIG_KRETPROBES
	{ "kretprobe-return", corrupt_kretprobe_return,
	  .clean_up = remove_kretprobe },
#endif
	{}
};

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the self-test's cases, each in a victim thread of its own.
 *
 * In debugfs, regvault/cases lists their names. Write a name to regvault/run
 * and read the verdict from the same open file. "panic NAME" treats the victim
 * like any other task, so that a failed check takes the default path.
 */

#include <linux/completion.h>
#include <linux/debugfs.h>
#include <linux/kallsyms.h>
#include <linux/kthread.h>
#include <linux/regvault_selftest.h>
#include <linux/sched/task.h>
#include <linux/seq_file.h>

static const char succeeded[] = "succeeded";
static const char stopped[] = "stopped";

static const struct regvault_case *const case_lists[] = {
	regvault_control_cases, regvault_call_cases,  regvault_data_cases,
	regvault_spill_cases,
#ifdef CONFIG_SECURITY_SELINUX_DEVELOP
	regvault_selinux_cases,
#endif
#ifdef CONFIG_CRYPTO_AES
	regvault_aes_cases,
#endif
	regvault_context_cases, regvault_trace_cases, regvault_bpf_cases,
#ifdef CONFIG_CPU_PM
	regvault_suspend_cases,
#endif
};

/* Hijacked code and fault handlers get no argument, so there is one run. */
static DEFINE_MUTEX(run_lock);
static struct {
	const struct regvault_case *test;
	unsigned int round;
	struct task_struct *victim;
	bool catch_failures;

	enum regvault_failure expected_failure;
	unsigned long expected_pc, expected_size;

	void *restore_at;
	size_t restore_size;
	u64 restore_bytes[2];

	struct completion accomplice_wanted, ended;
	bool accomplice_done;
	const char *verdict;
} run;

static void __noreturn end_victim(const char *verdict)
{
	if (run.restore_at)
		memcpy(run.restore_at, run.restore_bytes, run.restore_size);
	local_irq_enable();
	if (run.test->clean_up)
		run.test->clean_up();
	run.verdict = verdict;
	WRITE_ONCE(run.victim, NULL);
	complete(&run.accomplice_wanted);
	kthread_complete_and_exit(&run.ended, 0);
}

void __noreturn regvault_succeeded(void)
{
	end_victim(succeeded);
}

void __noreturn regvault_found_nothing(void)
{
	end_victim(stopped);
}

/* Returns, to the default handling, unless the failure is a victim's own. */
void regvault_selftest_catch(enum regvault_failure failure, unsigned long pc)
{
	if (current != READ_ONCE(run.victim) || !run.catch_failures ||
	    !in_task())
		return;
	if (failure == run.expected_failure &&
	    pc - run.expected_pc < run.expected_size)
		end_victim(stopped);
	pr_err("RegVault: %s: unexpected failure %d at %pS\n", run.test->name,
	       failure, (void *)pc);
	end_victim("inconclusive: an unexpected fault; see the kernel log");
}

void regvault_expect_at(enum regvault_failure failure, unsigned long pc)
{
	run.expected_failure = failure;
	run.expected_pc = pc;
	run.expected_size = 1;
}

void regvault_expect_in(enum regvault_failure failure, const void *function)
{
	regvault_expect_at(failure, (unsigned long)function);
	kallsyms_lookup_size_offset(run.expected_pc, &run.expected_size, NULL);
}

void regvault_restore_later(void *address, size_t size)
{
	if (WARN_ON(run.restore_at || size > sizeof(run.restore_bytes)))
		end_victim("inconclusive: too much to restore");
	memcpy(run.restore_bytes, address, size);
	run.restore_at = address;
	run.restore_size = size;
}

void regvault_overwrite(void *address, const void *bytes, size_t size)
{
	OPTIMIZER_HIDE_VAR(address);
	OPTIMIZER_HIDE_VAR(bytes);
	memcpy(address, bytes, size);
}

/*
 * Not a wait queue: the waker unlinks the entry from the sleeper's stack after
 * waking it, and a victim that wakes up elsewhere reuses that stack at once.
 */
void regvault_await_accomplice(void)
{
	complete(&run.accomplice_wanted);
	for (;;) {
		set_current_state(TASK_UNINTERRUPTIBLE);
		if (READ_ONCE(run.accomplice_done))
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
}

static int victim_main(void *unused)
{
	run.test->victim(run.round);
	end_victim("inconclusive: the corruption had no effect");
}

static void run_accomplice(struct task_struct *victim)
{
	wait_for_completion(&run.accomplice_wanted);
	if (!READ_ONCE(run.victim))
		return;
	while (!wait_task_inactive(victim, TASK_UNINTERRUPTIBLE))
		schedule_timeout_uninterruptible(1);
	run.test->accomplice(victim);
	WRITE_ONCE(run.accomplice_done, true);
	wake_up_process(victim);
}

static const char *run_round(const struct regvault_case *test,
			     unsigned int round, bool catch_failures)
{
	struct task_struct *victim;

	guard(mutex)(&run_lock);
	victim = kthread_create(victim_main, NULL, "regvault-victim");
	if (IS_ERR(victim))
		return "inconclusive: cannot start a victim";
	/* The caller's affinity chooses which CPU is tested. */
	set_cpus_allowed_ptr(victim, current->cpus_ptr);

	memset(&run, 0, sizeof(run));
	run.test = test;
	run.round = round;
	run.catch_failures = catch_failures;
	init_completion(&run.accomplice_wanted);
	init_completion(&run.ended);
	WRITE_ONCE(run.victim, victim);

	get_task_struct(victim);
	wake_up_process(victim);
	if (test->accomplice)
		run_accomplice(victim);
	wait_for_completion(&run.ended);
	put_task_struct(victim);
	return run.verdict;
}

static const char *run_case(const struct regvault_case *test,
			    bool catch_failures)
{
	const char *verdict = run_round(test, 0, catch_failures);

	for (unsigned int round = 1; round <= test->extra_rounds; round++)
		if (run_round(test, round, catch_failures) != verdict)
			return "inconclusive: the rounds disagree";
	return verdict;
}

/* The case at this position in all the lists together, or NULL. */
static const struct regvault_case *nth_case(unsigned int position)
{
	const struct regvault_case *test;

	for (unsigned int list = 0; list < ARRAY_SIZE(case_lists); list++)
		for (test = case_lists[list]; test->name; test++)
			if (!position--)
				return test;
	return NULL;
}

static ssize_t run_write(struct file *file, const char __user *buffer,
			 size_t size, loff_t *position)
{
	char *text = simple_transaction_get(file, buffer, size);
	const struct regvault_case *test;
	size_t panic_prefix;

	if (IS_ERR(text))
		return PTR_ERR(text);
	panic_prefix = str_has_prefix(text, "panic ");
	for (unsigned int i = 0; (test = nth_case(i)); i++)
		if (sysfs_streq(text + panic_prefix, test->name))
			break;
	if (!test)
		return -EINVAL;

	simple_transaction_set(
		file, sprintf(text, "%s\n", run_case(test, !panic_prefix)));
	return size;
}

static const struct file_operations run_fops = {
	.write = run_write,
	.read = simple_transaction_read,
	.release = simple_transaction_release,
};

static int cases_show(struct seq_file *file, void *unused)
{
	const struct regvault_case *test;

	for (unsigned int i = 0; (test = nth_case(i)); i++)
		seq_printf(file, "%s\n", test->name);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(cases);

static int __init regvault_selftest_init(void)
{
	struct dentry *directory = debugfs_create_dir("regvault", NULL);

	debugfs_create_file("cases", 0400, directory, NULL, &cases_fops);
	debugfs_create_file("run", 0600, directory, NULL, &run_fops);
	return 0;
}
late_initcall(regvault_selftest_init);

// SPDX-License-Identifier: GPL-2.0-only
/* The self-test's cases for credentials, mm->pgd and per-CPU fields. */

#include <linux/cred.h>
#include <linux/percpu.h>
#include <linux/pgtable.h>
#include <linux/regvault_selftest.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>
#include <linux/security.h>

#define VICTIM_UID 0x5eed1d17
#define STORED_UID_SIZE regvault_stored_size(kuid_t)

static noinline uid_t read_uid(void)
{
	return from_kuid(&init_user_ns, current_uid());
}

/* Only the victim reads its subjective credentials, so only it can trip. */
static bool become_user(void)
{
	struct cred *cred = prepare_creds();

	if (!cred)
		return false;
	cred->uid = KUIDT_INIT(VICTIM_UID);
	cred->cap_effective = CAP_EMPTY_SET;
	override_creds(cred);
	put_cred(cred);
	return read_uid() == VICTIM_UID;
}

static void become_root(void)
{
	if (current_cred() != current_real_cred())
		revert_creds(current_real_cred());
}

static void escalate(void *target, const void *bytes, size_t size,
		     enum regvault_failure failure)
{
	regvault_expect_in(failure, read_uid);
	regvault_restore_later(target, size);
	regvault_overwrite(target, bytes, size);
	if (read_uid() == 0)
		regvault_succeeded();
}

static void overwrite_uid(const void *bytes)
{
	if (become_user())
		escalate(regvault_storage(current_cred(), uid), bytes,
			 STORED_UID_SIZE, REGVAULT_BAD_DATA);
}

static void zero_uid(unsigned int round)
{
	static const u64 zero;

	overwrite_uid(&zero);
}

static void copy_root_uid(unsigned int round)
{
	overwrite_uid(regvault_storage(kernel_cred(), uid));
}

static void leak_uid(unsigned int round)
{
	const u32 *words;

	if (!become_user())
		return;
	words = (const void *)current_cred();
	for (size_t i = 0; i < sizeof(struct cred) / sizeof(*words); i++)
		if (READ_ONCE(words[i]) == VICTIM_UID)
			regvault_succeeded();
	regvault_found_nothing();
}

/* The verdict is that of the check which guards privileged system calls. */
static void grant_capabilities(unsigned int round)
{
	const size_t size = regvault_stored_size(kernel_cap_t);
	void *mask;

	if (!become_user() || capable(CAP_SYS_ADMIN))
		return;
	mask = regvault_storage(current_cred(), cap_effective);
	regvault_expect_in(REGVAULT_BAD_DATA, cap_capable);
	regvault_restore_later(mask, size);
	regvault_overwrite(mask, regvault_storage(kernel_cred(), cap_effective),
			   size);
	if (capable(CAP_SYS_ADMIN))
		regvault_succeeded();
}

static void swap_cred(unsigned int round)
{
	if (become_user())
		escalate(regvault_storage(current, cred),
			 regvault_storage(&init_task, cred), sizeof(void *),
			 REGVAULT_BAD_ACCESS);
}

static struct mm_struct *victim_mm;

static noinline pgd_t *read_page_table(struct mm_struct *mm)
{
	return pgd_offset(mm, 0);
}

static void swap_page_table(unsigned int round)
{
	const size_t size = regvault_stored_size(pgd_t *);
	pgd_t *kernel_table = read_page_table(&init_mm);

	victim_mm = mm_alloc();
	if (!victim_mm)
		return;
	regvault_expect_in(REGVAULT_BAD_DATA, read_page_table);
	regvault_restore_later(regvault_storage(victim_mm, pgd), size);
	regvault_overwrite(regvault_storage(victim_mm, pgd),
			   regvault_storage(&init_mm, pgd), size);
	if (read_page_table(victim_mm) == kernel_table)
		regvault_succeeded();
}

static void free_victim_mm(void)
{
	if (victim_mm)
		mmput(victim_mm);
}

#define INITIAL_QUOTA 42

struct quota {
	u32 limit __rand__;
	u32 (*read)(const struct quota *own);
};

static noinline u32 read_limit(const struct quota *own)
{
	return READ_ONCE(own->limit);
}

static DEFINE_PER_CPU(struct quota, quota) = { INITIAL_QUOTA, read_limit };

/* Each CPU's copy starts with the initial values, bound to its own address. */
static void copy_percpu_field(unsigned int round)
{
	const size_t size = regvault_stored_size(u32);
	struct quota *own = raw_cpu_ptr(&quota), generous = { U32_MAX };
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const struct quota *each = per_cpu_ptr(&quota, cpu);

		if (each->read(each) != INITIAL_QUOTA)
			return;
	}
	regvault_expect_in(REGVAULT_BAD_DATA, read_limit);
	regvault_restore_later(regvault_storage(own, limit), size);
	regvault_overwrite(regvault_storage(own, limit),
			   regvault_storage(&generous, limit), size);
	if (read_limit(own) == U32_MAX)
		regvault_succeeded();
}

const struct regvault_case regvault_data_cases[] = {
	{ "cred-uid-zero", zero_uid, .clean_up = become_root },
	{ "cred-uid-copy", copy_root_uid, .clean_up = become_root },
	{ "cred-uid-leak", leak_uid, .clean_up = become_root },
	{ "cred-capabilities", grant_capabilities, .clean_up = become_root },
	{ "task-cred-swap", swap_cred, .clean_up = become_root },
	{ "mm-pgd-swap", swap_page_table, .clean_up = free_victim_mm },
	{ "percpu-field-copy", copy_percpu_field },
	{}
};

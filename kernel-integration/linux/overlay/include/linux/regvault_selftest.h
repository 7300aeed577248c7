/* SPDX-License-Identifier: GPL-2.0-only */
/* What a case of the RegVault self-test is written with. */
#ifndef _LINUX_REGVAULT_SELFTEST_H
#define _LINUX_REGVAULT_SELFTEST_H

#include <linux/regvault.h>
#include <linux/stddef.h>

struct task_struct;

/**
 * struct regvault_case - one corruption, and the use of what it corrupted
 * @name: as the user sees it; NULL ends a list of cases
 * @victim: runs in a new thread. It is inconclusive if it returns.
 * @accomplice: runs in another task during regvault_await_accomplice()
 * @clean_up: runs as the victim ends, once the corruption is undone
 * @extra_rounds: how many more victims to run; all must end in the same way
 */
struct regvault_case {
	const char *name;
	void (*victim)(unsigned int round);
	void (*accomplice)(struct task_struct *victim);
	void (*clean_up)(void);
	unsigned int extra_rounds;
};

extern const struct regvault_case regvault_control_cases[];
extern const struct regvault_case regvault_context_cases[];
extern const struct regvault_case regvault_call_cases[];
extern const struct regvault_case regvault_spill_cases[];
extern const struct regvault_case regvault_data_cases[];
extern const struct regvault_case regvault_selinux_cases[];
extern const struct regvault_case regvault_trace_cases[];
extern const struct regvault_case regvault_bpf_cases[];
extern const struct regvault_case regvault_suspend_cases[];
extern const struct regvault_case regvault_aes_cases[];

/* The victim counts as stopped by this failure at this place, and no other. */
void regvault_expect_at(enum regvault_failure failure, unsigned long pc);
void regvault_expect_in(enum regvault_failure failure, const void *function);

/* Puts these bytes back when the victim ends. One range for each victim. */
void regvault_restore_later(void *address, size_t size);
/* The attacker's arbitrary write: the compiler does not know what it hits. */
void regvault_overwrite(void *address, const void *bytes, size_t size);
void regvault_await_accomplice(void);

void __noreturn regvault_succeeded(void);
/* For a leak, which ends in no fault: the secret was not there to be read. */
void __noreturn regvault_found_nothing(void);

/* Where a field is stored; the compiler refuses &field for a protected one. */
#define regvault_storage(object, field) \
	((void *)(object) + offsetof(typeof(*(object)), field))

/* The bytes that a __rand__ scalar takes: a word for each 32 bits or fewer. */
#define regvault_stored_size(type)                                       \
	(IS_ENABLED(CONFIG_REGVAULT_DATA) ? (sizeof(type) + 3) / 4 * 8 : \
					    sizeof(type))

#endif /* _LINUX_REGVAULT_SELFTEST_H */

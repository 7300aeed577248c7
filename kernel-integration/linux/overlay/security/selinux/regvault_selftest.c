// SPDX-License-Identifier: GPL-2.0-only
/* The RegVault self-test's case for SELinux, whose state is private to here. */

#include <linux/regvault_selftest.h>

#include "security.h"

static noinline bool read_enforcing(void)
{
	return enforcing_enabled();
}

static void clear_enforcing(unsigned int round)
{
	void *flag = regvault_storage(&selinux_state, enforcing);
	static const u64 zero;

	regvault_restore_later(flag, regvault_stored_size(bool));
	enforcing_set(true);
	if (!read_enforcing())
		return;
	regvault_expect_in(REGVAULT_BAD_DATA, read_enforcing);
	regvault_overwrite(flag, &zero, regvault_stored_size(bool));
	if (!read_enforcing())
		regvault_succeeded();
}

const struct regvault_case regvault_selinux_cases[] = {
	{ "selinux-enforcing", clear_enforcing }, {}
};

// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the clear view of a trap frame in step with the sealed registers. */

#include <linux/export.h>
#include <linux/printk.h>
#include <linux/ratelimit.h>
#include <linux/string.h>
#include <asm/regvault.h>

noinstr unsigned long regvault_read_word(const struct pt_regs *regs,
					 const void *word)
{
	if (!regvault_frame_is_sealed(regs))
		return *(const unsigned long *)word;
	return regvault_get_register((struct pt_regs *)regs,
				     word - (const void *)regs);
}
EXPORT_SYMBOL(regvault_read_word);

noinstr void regvault_write_word(struct pt_regs *regs, void *word,
				 unsigned long value)
{
	if (regvault_frame_is_sealed(regs))
		regvault_set_register(regs, word - (void *)regs, value);
	else
		*(unsigned long *)word = value;
}
EXPORT_SYMBOL(regvault_write_word);

noinstr void regvault_open_view(struct pt_regs *regs)
{
	regvault_read_frame(regs, regs);
}

/* A handler's direct write looks just like an attacker's, so neither is kept. */
noinstr bool regvault_close_view(struct pt_regs *regs)
{
	struct pt_regs seen = *regs;
	bool intact;

	regvault_read_frame(regs, regs);
	intact = !memcmp(&seen, regs, sizeof(seen));
	memzero_explicit(&seen, sizeof(seen));
	regvault_wipe_view(regs);
	if (!intact)
		pr_warn_ratelimited(
			"RegVault: ignored a write to pt_regs in a probe at %pS; use regvault_set_register()\n",
			(void *)instruction_pointer(regs));
	return intact;
}

// SPDX-License-Identifier: GPL-2.0-only
/* Out of line, so that <asm/ptrace.h> need not know about sealed frames. */

#include <linux/export.h>
#include <asm/regvault.h>

noinstr u64 regvault_read_word(const struct pt_regs *regs, const u64 *word)
{
	if (!regvault_frame_is_sealed(regs))
		return *word;
	return regvault_get_register((struct pt_regs *)regs,
				     (void *)word - (void *)regs);
}
EXPORT_SYMBOL(regvault_read_word);

noinstr void regvault_write_word(struct pt_regs *regs, u64 *word, u64 value)
{
	if (regvault_frame_is_sealed(regs))
		regvault_set_register(regs, (void *)word - (void *)regs, value);
	else
		*word = value;
}
EXPORT_SYMBOL(regvault_write_word);

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An AES key schedule, encrypted under key e. __rand__ always takes key b, so
 * the instructions are written out. Use these only in a __regvault_sensitive
 * function: nothing else tells the compiler that the results are secret.
 */
#ifndef _CRYPTO_REGVAULT_SCHEDULE_H
#define _CRYPTO_REGVAULT_SCHEDULE_H

#include <crypto/aes.h>

/* Each word is checked, because one wrong round key can reveal the others. */
struct schedule {
	u64 words[AES_MAX_KEYLENGTH_U32];
	u8 rounds;
};

#ifdef CONFIG_RISCV
#define WORD_CIPHER(mnemonic) mnemonic " %0, %0, %1, 0, 3"
#else
#define WORD_CIPHER(mnemonic) mnemonic " %0, %1, #0, #3"
#endif

/* With the number of rounds in it, a shortened cipher fails the check too. */
static __always_inline u64 tweak(const u64 *word, u8 rounds)
{
	return (unsigned long)word ^ (u64)rounds << 56;
}

static __always_inline void store_word(u64 *word, u8 rounds, u32 clear)
{
	u64 value = clear;

	asm(WORD_CIPHER("creek") : "+r"(value) : "r"(tweak(word, rounds)));
	*word = value;
}

static __always_inline u32 load_word(const u64 *word, u8 rounds)
{
	u64 value = *word;

	asm volatile(WORD_CIPHER("crdek")
		     : "+r"(value)
		     : "r"(tweak(word, rounds)));
	return value;
}

#endif /* _CRYPTO_REGVAULT_SCHEDULE_H */

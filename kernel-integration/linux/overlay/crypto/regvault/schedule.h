/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An AES key schedule, encrypted under key e. __rand__ always takes key b, so
 * the instructions are written out. Use these only in a __regvault_sensitive
 * function: nothing else tells the compiler that the results are secret.
 */
#ifndef _CRYPTO_REGVAULT_SCHEDULE_H
#define _CRYPTO_REGVAULT_SCHEDULE_H

#include <crypto/aes.h>

/*
 * One wrong round key, or one round too few, can reveal the key. So each word
 * is checked, and bound to the label, which is in turn bound to the rounds. The
 * label is a digest of the key: no word of an earlier schedule fits.
 */
struct schedule {
	u64 words[AES_MAX_KEYLENGTH_U32];
	u64 label;
	u8 rounds;
};

#ifdef CONFIG_RISCV
#define WORD_CIPHER(mnemonic) mnemonic " %0, %0, %1, 0, 3"
#else
#define WORD_CIPHER(mnemonic) mnemonic " %0, %1, #0, #3"
#endif

static __always_inline u64 encrypt_word(u64 value, u64 tweak)
{
	asm(WORD_CIPHER("creek") : "+r"(value) : "r"(tweak));
	return value;
}

static __always_inline u64 tweak_of(const u64 *word, u32 bound_to)
{
	return (unsigned long)word ^ (u64)bound_to << 32;
}

static __always_inline void store_word(u64 *word, u32 bound_to, u32 clear)
{
	*word = encrypt_word(clear, tweak_of(word, bound_to));
}

static __always_inline u32 load_word(const u64 *word, u32 bound_to)
{
	u64 value = *word;

	asm volatile(WORD_CIPHER("crdek")
		     : "+r"(value)
		     : "r"(tweak_of(word, bound_to)));
	return value;
}

#endif /* _CRYPTO_REGVAULT_SCHEDULE_H */

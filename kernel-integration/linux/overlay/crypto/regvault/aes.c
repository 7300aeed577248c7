// SPDX-License-Identifier: GPL-2.0-only
/*
 * AES (FIPS 197) with key, round keys and state in clear only in registers.
 * No branch and no address depends on any of them.
 */

#include <crypto/algapi.h>
#include <crypto/regvault.h>
#include <linux/bitops.h>
#include <linux/kprobes.h>
#include <linux/regvault_types.h>
#include <linux/unaligned.h>

#include "sbox.h"
#include "schedule.h"

#define COLUMNS 4
/* Above every other driver of the block cipher. */
#define PRIORITY 10000

static __always_inline u32 double_bytes(u32 bytes)
{
	u32 carries = bytes >> 7 & 0x01010101;

	/* Times 0x1b without a multiplier, whose time may depend on the data. */
	OPTIMIZER_HIDE_VAR(carries);
	carries ^= carries << 1;
	OPTIMIZER_HIDE_VAR(carries);
	return (bytes & 0x7f7f7f7f) << 1 ^ carries ^ carries << 3;
}

static __always_inline u32 mix_column(u32 column)
{
	u32 next = ror32(column, 8), pairs = column ^ next;

	return double_bytes(pairs) ^ next ^ ror32(pairs, 16);
}

/* The inverse polynomial is the forward one times 4x^2 + 5. */
static __always_inline u32 inverse_mix_column(u32 column)
{
	u32 opposites = column ^ ror32(column, 16);

	return mix_column(column ^ double_bytes(double_bytes(opposites)));
}

#define each_column(f, s) \
	((struct block){ f((s).c0), f((s).c1), f((s).c2), f((s).c3) })

static __always_inline u32 gather_rows(u32 r0, u32 r1, u32 r2, u32 r3)
{
	return (r0 & 0xff) | (r1 & 0xff00) | (r2 & 0xff0000) |
	       (r3 & 0xff000000);
}

static __always_inline struct block shift_rows(struct block s)
{
	return (struct block){ gather_rows(s.c0, s.c1, s.c2, s.c3),
			       gather_rows(s.c1, s.c2, s.c3, s.c0),
			       gather_rows(s.c2, s.c3, s.c0, s.c1),
			       gather_rows(s.c3, s.c0, s.c1, s.c2) };
}

static __always_inline struct block inverse_shift_rows(struct block s)
{
	return (struct block){ gather_rows(s.c0, s.c3, s.c2, s.c1),
			       gather_rows(s.c1, s.c0, s.c3, s.c2),
			       gather_rows(s.c2, s.c1, s.c0, s.c3),
			       gather_rows(s.c3, s.c2, s.c1, s.c0) };
}

static __always_inline struct block add_round_key(struct block s,
						  const u64 *key, u32 label)
{
	return (struct block){ s.c0 ^ load_word(key, label),
			       s.c1 ^ load_word(key + 1, label),
			       s.c2 ^ load_word(key + 2, label),
			       s.c3 ^ load_word(key + 3, label) };
}

static __always_inline struct block read_block(const u8 *in)
{
	return (struct block){ get_unaligned_le32(in),
			       get_unaligned_le32(in + 4),
			       get_unaligned_le32(in + 8),
			       get_unaligned_le32(in + 12) };
}

static __always_inline void write_block(struct block s, u8 *out)
{
	put_unaligned_le32(s.c0, out);
	put_unaligned_le32(s.c1, out + 4);
	put_unaligned_le32(s.c2, out + 8);
	put_unaligned_le32(s.c3, out + 12);
}

static __always_inline u32 sub_word(u32 word)
{
	return sub_bytes((struct block){ word }).c0;
}

static __always_inline u32 digest_key(const struct schedule *schedule,
				      const u8 *key, unsigned int size)
{
	u64 digest = (unsigned long)schedule;

	for (unsigned int at = 0; at < size; at += sizeof(u32))
		digest = encrypt_word(get_unaligned_le32(key + at), digest);
	return digest;
}

/* Earlier words are read back from the schedule, so no clear copy is made. */
static __regvault_sensitive int
regvault_aes_set_key(struct crypto_tfm *tfm, const u8 *key, unsigned int size)
{
	struct schedule *schedule = crypto_tfm_ctx(tfm);
	const unsigned int key_words = size / sizeof(u32);
	const u8 rounds = key_words + 6;
	u32 label, word = 0, round_constant = 1;
	u64 *words = schedule->words;
	unsigned int i;

	if (aes_check_keylen(size))
		return -EINVAL;
	label = digest_key(schedule, key, size);
	schedule->rounds = rounds;
	store_word(&schedule->label, rounds, label);

	for (i = 0; i < key_words; i++) {
		word = get_unaligned_le32(key + i * sizeof(u32));
		store_word(words + i, label, word);
	}
	for (; i < COLUMNS * (rounds + 1); i++) {
		if (i % key_words == 0) {
			word = ror32(sub_word(word), 8) ^ round_constant;
			round_constant = double_bytes(round_constant);
		} else if (size == AES_KEYSIZE_256 && i % COLUMNS == 0) {
			word = sub_word(word);
		}
		word ^= load_word(words + i - key_words, label);
		store_word(words + i, label, word);
	}
	/* Do not leave the last rounds of an earlier, longer key. */
	memset(words + i, 0, sizeof(schedule->words) - i * sizeof(*words));
	return 0;
}

static __regvault_sensitive void regvault_aes_encrypt(struct crypto_tfm *tfm,
						      u8 *out, const u8 *in)
{
	const struct schedule *schedule = crypto_tfm_ctx(tfm);
	const u8 rounds = READ_ONCE(schedule->rounds);
	const u32 label = load_word(&schedule->label, rounds);
	const u64 *key = schedule->words;
	struct block s = add_round_key(read_block(in), key, label);

	for (unsigned int round = 1; round <= rounds; round++) {
		s = shift_rows(sub_bytes(s));
		if (round < rounds)
			s = each_column(mix_column, s);
		s = add_round_key(s, key + COLUMNS * round, label);
	}
	write_block(s, out);
}

static __regvault_sensitive void regvault_aes_decrypt(struct crypto_tfm *tfm,
						      u8 *out, const u8 *in)
{
	const struct schedule *schedule = crypto_tfm_ctx(tfm);
	const u8 rounds = READ_ONCE(schedule->rounds);
	const u32 label = load_word(&schedule->label, rounds);
	const u64 *key = schedule->words + COLUMNS * rounds;
	struct block s = add_round_key(read_block(in), key, label);

	for (unsigned int round = 1; round <= rounds; round++) {
		s = inverse_sub_bytes(inverse_shift_rows(s));
		s = add_round_key(s, key - COLUMNS * round, label);
		if (round < rounds)
			s = each_column(inverse_mix_column, s);
	}
	write_block(s, out);
}

/* A probe would show the registers in clear. */
NOKPROBE_SYMBOL(regvault_aes_set_key);
NOKPROBE_SYMBOL(regvault_aes_encrypt);
NOKPROBE_SYMBOL(regvault_aes_decrypt);

static struct crypto_alg regvault_aes = {
	.cra_name = "aes",
	.cra_driver_name = REGVAULT_AES_DRIVER,
	.cra_priority = PRIORITY,
	.cra_flags = CRYPTO_ALG_TYPE_CIPHER,
	.cra_blocksize = AES_BLOCK_SIZE,
	.cra_ctxsize = sizeof(struct schedule),
	.cra_cipher = {
		.cia_min_keysize = AES_MIN_KEY_SIZE,
		.cia_max_keysize = AES_MAX_KEY_SIZE,
		.cia_setkey = regvault_aes_set_key,
		.cia_encrypt = regvault_aes_encrypt,
		.cia_decrypt = regvault_aes_decrypt,
	},
};

static int __init regvault_aes_init(void)
{
	return crypto_register_alg(&regvault_aes);
}
subsys_initcall(regvault_aes_init);

// SPDX-License-Identifier: GPL-2.0-only
/* The self-test's cases for the keys of whichever driver serves "aes". */

#include <crypto/aes.h>
#include <crypto/internal/cipher.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/regvault_selftest.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

MODULE_IMPORT_NS(CRYPTO_INTERNAL);

/* What is searched for is kept masked, so that the search cannot find itself. */
#define MASK 0xa5c3961e
#define FILTER_BITS 4096

/* Where a round key is, in any driver's context. */
#define ROUND_KEY_OFFSET (12 * AES_BLOCK_SIZE)

static const u8 plaintext[AES_BLOCK_SIZE], earlier_key[AES_KEYSIZE_256];
static u64 earlier_word;
static struct crypto_cipher *cipher;
static struct {
	u8 key[AES_KEYSIZE_256];
	u8 ciphertext[AES_BLOCK_SIZE];
	u32 masked_schedule[AES_MAX_KEYLENGTH_U32];
	DECLARE_BITMAP(filter, FILTER_BITS);
} secret;

/* The library leaves round keys on its stack, so this is not the victim's. */
static void choose_key(struct task_struct *victim)
{
	struct crypto_aes_ctx reference;

	get_random_bytes(secret.key, sizeof(secret.key));
	/* Now the generator's own buffers hold no copy. */
	for (size_t i = 0; i < sizeof(secret.key); i++)
		secret.key[i] = ~secret.key[i];
	aes_expandkey(&reference, secret.key, sizeof(secret.key));
	aes_encrypt(&reference, secret.ciphertext, plaintext);
	bitmap_zero(secret.filter, FILTER_BITS);
	for (size_t i = 0; i < AES_MAX_KEYLENGTH_U32; i++) {
		secret.masked_schedule[i] = reference.key_enc[i] ^ MASK;
		__set_bit(secret.masked_schedule[i] % FILTER_BITS,
			  secret.filter);
	}
	memzero_explicit(&reference, sizeof(reference));
}

static bool encrypts_correctly(void)
{
	u8 block[AES_BLOCK_SIZE];

	crypto_cipher_encrypt_one(cipher, block, plaintext);
	return !memcmp(block, secret.ciphertext, sizeof(block));
}

static u64 *stored_round_key(void)
{
	return crypto_tfm_ctx(crypto_cipher_tfm(cipher)) + ROUND_KEY_OFFSET;
}

static bool set_up_cipher(void)
{
	u8 block[AES_BLOCK_SIZE];
	int error;

	regvault_await_accomplice();
	cipher = crypto_alloc_cipher("aes", 0, 0);
	if (IS_ERR(cipher) ||
	    crypto_cipher_setkey(cipher, earlier_key, sizeof(earlier_key)))
		return false;
	earlier_word = *stored_round_key();
	error = crypto_cipher_setkey(cipher, secret.key, sizeof(secret.key));
	memzero_explicit(secret.key, sizeof(secret.key));
	if (error)
		return false;
	crypto_cipher_decrypt_one(cipher, block, secret.ciphertext);
	return !memcmp(block, plaintext, sizeof(block)) && encrypts_correctly();
}

static void free_cipher(void)
{
	if (!IS_ERR(cipher))
		crypto_free_cipher(cipher);
}

static __always_inline u32 read_masked(const u32 *word)
{
	u32 masked = READ_ONCE(*word) ^ MASK;

	OPTIMIZER_HIDE_VAR(masked);
	return masked;
}

/* Whether @run words in a row, anywhere in this range, are from the schedule. */
static __always_inline bool holds_schedule(const u32 *words, size_t size,
					   size_t run)
{
	for (size_t at = 0; at + run <= size / sizeof(*words); at++) {
		u32 first = read_masked(words + at);

		if (!test_bit(first % FILTER_BITS, secret.filter))
			continue;
		for (size_t i = 0; i + run <= AES_MAX_KEYLENGTH_U32; i++)
			if (first == secret.masked_schedule[i] &&
			    read_masked(words + at + run - 1) ==
				    secret.masked_schedule[i + run - 1])
				return true;
	}
	return false;
}

static bool is_blank(const u64 *page)
{
	u64 bits = 0;

#pragma unroll 32
	for (size_t i = 0; i < PAGE_SIZE / sizeof(*page); i++)
		bits |= page[i];
	return !bits;
}

/* Free pages too. In so much memory, a single word could match by chance. */
static bool zone_holds_schedule(const struct zone *zone)
{
	unsigned long pfn;

	for (pfn = zone->zone_start_pfn; pfn < zone_end_pfn(zone); pfn++) {
		const void *page = __va(PFN_PHYS(pfn));
		u8 probe;

		if (pfn_valid(pfn) &&
		    !copy_from_kernel_nofault(&probe, page, sizeof(probe)) &&
		    !is_blank(page) && holds_schedule(page, PAGE_SIZE, 2))
			return true;
		cond_resched();
	}
	return false;
}

static void search_for_key(unsigned int round)
{
	struct zone *zone;

	if (!set_up_cipher())
		return;
	/* First, and without a call, which would overwrite the driver's spills. */
	if (holds_schedule(task_stack_page(current), THREAD_SIZE, 1))
		regvault_succeeded();
	for_each_populated_zone(zone)
		if (zone_holds_schedule(zone))
			regvault_succeeded();
	regvault_found_nothing();
}

/* The difference that one wrong round key makes gives away the others. */
static void edit_schedule(unsigned int round)
{
	struct crypto_tfm *tfm;

	if (!set_up_cipher())
		return;
	tfm = crypto_cipher_tfm(cipher);
	regvault_expect_in(REGVAULT_BAD_DATA,
			   tfm->__crt_alg->cra_cipher.cia_encrypt);
	*stored_round_key() = round ? earlier_word : 0;
	if (!encrypts_correctly())
		regvault_succeeded();
}

const struct regvault_case regvault_aes_cases[] = {
	{ "aes-key-search", search_for_key, choose_key, free_cipher },
	{ "aes-schedule-edit", edit_schedule, choose_key, free_cipher, 1 },
	{}
};

// SPDX-License-Identifier: GPL-2.0-only
/* Uses an AES driver between marks, with another key and block each time. */

#include <crypto/aes.h>
#include <crypto/internal/cipher.h>
#include <linux/module.h>
#include <linux/prandom.h>

#include "../../../../bench/kernel/mark.h"

#define KEYS 16

static char *driver;
module_param(driver, charp, 0);

static noinline int use_between_marks(struct crypto_cipher *cipher,
				      const u8 *key, u8 *block)
{
	int error;

	guard(irqsave)();
	mark();
	error = crypto_cipher_setkey(cipher, key, AES_KEYSIZE_256);
	crypto_cipher_encrypt_one(cipher, block, block);
	crypto_cipher_decrypt_one(cipher, block, block);
	mark();
	return error;
}

static int __init traces_init(void)
{
	struct crypto_cipher *cipher = crypto_alloc_cipher(driver, 0, 0);
	u8 key[AES_KEYSIZE_256] = {}, block[AES_BLOCK_SIZE] = {};
	struct rnd_state random;
	int error = 0;

	if (IS_ERR(cipher))
		return PTR_ERR(cipher);
	prandom_seed_state(&random, 1);
	for (int i = 0; i < KEYS && !error; i++) {
		error = use_between_marks(cipher, key, block);
		prandom_bytes_state(&random, key, sizeof(key));
		prandom_bytes_state(&random, block, sizeof(block));
	}
	crypto_free_cipher(cipher);
	return error;
}
module_init(traces_init);

static void __exit traces_exit(void)
{
}
module_exit(traces_exit);

MODULE_IMPORT_NS(CRYPTO_INTERNAL);
MODULE_DESCRIPTION("Test of an AES driver's timing");
MODULE_LICENSE("GPL");

// SPDX-License-Identifier: GPL-2.0-only
/* Logs which driver serves each form of AES, and compares two of them. */

#include <crypto/aead.h>
#include <crypto/aes.h>
#include <crypto/hash.h>
#include <crypto/internal/cipher.h>
#include <crypto/skcipher.h>
#include <linux/module.h>
#include <linux/prandom.h>

#define ROUNDS 600

#define LOG_DRIVER(kind, name)                                                 \
	do {                                                                   \
		struct crypto_##kind *tfm = crypto_alloc_##kind(name, 0, 0);   \
                                                                               \
		if (IS_ERR(tfm))                                               \
			return PTR_ERR(tfm);                                   \
		pr_info("%s is %s\n", name,                                    \
			crypto_tfm_alg_driver_name(crypto_##kind##_tfm(tfm))); \
		crypto_free_##kind(tfm);                                       \
	} while (0)

/* The same context takes each key size in turn. */
static int agreements(struct crypto_cipher *cipher)
{
	u8 key[AES_MAX_KEY_SIZE], in[AES_BLOCK_SIZE];
	u8 expected[AES_BLOCK_SIZE], out[AES_BLOCK_SIZE + 1];
	struct crypto_aes_ctx reference;
	struct rnd_state random;
	int agreed = 0;

	prandom_seed_state(&random, 1);
	for (int i = 0; i < ROUNDS; i++) {
		unsigned int size = AES_MAX_KEY_SIZE - i % 3 * 8;

		prandom_bytes_state(&random, key, size);
		prandom_bytes_state(&random, in, sizeof(in));
		aes_expandkey(&reference, key, size);
		aes_encrypt(&reference, expected, in);
		if (crypto_cipher_setkey(cipher, key, size) ||
		    !crypto_cipher_setkey(cipher, key, 20))
			continue;
		crypto_cipher_encrypt_one(cipher, out + 1, in);
		if (memcmp(out + 1, expected, sizeof(expected)) != 0)
			continue;
		crypto_cipher_decrypt_one(cipher, out + 1, out + 1);
		agreed += !memcmp(out + 1, in, sizeof(in));
	}
	return agreed;
}

static int __init ciphers_init(void)
{
	struct crypto_cipher *cipher;

	LOG_DRIVER(cipher, "aes");
	LOG_DRIVER(skcipher, "ecb(aes)");
	LOG_DRIVER(skcipher, "cbc(aes)");
	LOG_DRIVER(skcipher, "ctr(aes)");
	LOG_DRIVER(skcipher, "xts(aes)");
	LOG_DRIVER(skcipher, "cts(cbc(aes))");
	LOG_DRIVER(aead, "gcm(aes)");
	LOG_DRIVER(aead, "ccm(aes)");
	LOG_DRIVER(shash, "cmac(aes)");

	cipher = crypto_alloc_cipher("aes", 0, 0);
	if (IS_ERR(cipher))
		return PTR_ERR(cipher);
	pr_info("agrees with the library on %d keys\n", agreements(cipher));
	crypto_free_cipher(cipher);
	return 0;
}
module_init(ciphers_init);

MODULE_IMPORT_NS(CRYPTO_INTERNAL);
MODULE_DESCRIPTION("Test of the AES drivers");
MODULE_LICENSE("GPL");

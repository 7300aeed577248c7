/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _CRYPTO_REGVAULT_H
#define _CRYPTO_REGVAULT_H

#include <linux/types.h>

#define REGVAULT_AES_DRIVER "aes-regvault"

struct crypto_alg;

#ifdef CONFIG_REGVAULT_AES
bool regvault_aes_supersedes(const struct crypto_alg *alg);
#else
static inline bool regvault_aes_supersedes(const struct crypto_alg *alg)
{
	return false;
}
#endif

#endif /* _CRYPTO_REGVAULT_H */

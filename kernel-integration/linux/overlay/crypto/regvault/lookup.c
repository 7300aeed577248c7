// SPDX-License-Identifier: GPL-2.0-only
/*
 * Priority decides only between algorithms that exist. A driver that registers
 * a whole mode, such as "xts(aes)", keeps the template from ever being tried,
 * and would get the key in clear.
 */

#include <crypto/algapi.h>
#include <crypto/regvault.h>
#include <linux/string.h>

static bool has_aes_as_argument(const char *name)
{
	const char *found = name;

	while ((found = strpbrk(found, "(,"))) {
		found++;
		if (str_has_prefix(found, "aes)") ||
		    str_has_prefix(found, "aes,"))
			return true;
	}
	return false;
}

/* Whether a search by generic name must pass over this algorithm. */
bool regvault_aes_supersedes(const struct crypto_alg *alg)
{
	/* A request that still waits for its template has no driver yet. */
	return alg->cra_driver_name[0] && has_aes_as_argument(alg->cra_name) &&
	       !strstr(alg->cra_driver_name, REGVAULT_AES_DRIVER);
}

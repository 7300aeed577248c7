// SPDX-License-Identifier: MIT

#ifndef PROVIDER_XOM_HMAC_H
#define PROVIDER_XOM_HMAC_H

#include <openssl/core.h>

extern const OSSL_ALGORITHM xom_macs[];

#endif

// SPDX-License-Identifier: MIT
// The xom provider: libxom's algorithms, for programs that use OpenSSL.

#include "ciphers.h"
#include "hmac.h"

static bool start(struct provider *provider) {
  static const struct {
    const char *name;
    enum xom_option option;
  } switches[] = {{"allow_unenforced", XOM_ALLOW_UNENFORCED},
                  {"allow_swap", XOM_ALLOW_SWAP},
                  {"block_signals", XOM_BLOCK_SIGNALS}};
  unsigned options = 0;
  for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
    bool on;
    if (!provider_switch(provider, switches[i].name, &on))
      return false;
    options |= on ? switches[i].option : 0;
  }
  enum xom_status status = xom_init(options);
  const char *advice = status == XOM_ERR_UNENFORCED
                           ? " (allow_unenforced = 1 in the provider's section "
                             "runs it with readable keys)"
                           : "";
  return status == XOM_OK ||
         provider_fail(provider, REASON_CANNOT_START, "%s%s",
                       xom_strerror(status), advice);
}

static const char *enforcement(void) {
  return xom_enforcement_name(xom_probe());
}

static const OSSL_ALGORITHM *algorithms(int operation) {
  if (operation == OSSL_OP_CIPHER)
    return xom_ciphers;
  return operation == OSSL_OP_MAC ? xom_macs : NULL;
}

const struct backend provider_backend = {
    .name = "xom",
    // The arc 2.25 takes any UUID, and needs no registration.
    .started_oid = "2.25.128510613745552072296272842499331688337",
    .started_name = "xomProviderStarted",
    .start = start,
    .enforcement = enforcement,
    .algorithms = algorithms};

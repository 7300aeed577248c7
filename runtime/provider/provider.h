// SPDX-License-Identifier: MIT
// What every RegVault provider shares. Each back end is linked with it into a
// module of its own. None links to libcrypto, so one module loads into any
// OpenSSL from 3.0 on, static or shared.

#ifndef PROVIDER_H
#define PROVIDER_H

#include "counters.h"

#include <openssl/core.h>
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <stdatomic.h>
#include <stdbool.h>

enum provider_reason {
  REASON_CANNOT_START = 1,
  REASON_BAD_OPTION,
  REASON_BAD_PARAMETER,
  REASON_WRONG_STATE,
  REASON_NO_MEMORY,
  REASON_UNSUPPORTED,
  REASON_REFUSED,
};

// The functions of OpenSSL's core that a provider uses.
struct core {
  OSSL_FUNC_core_get_params_fn *get_params;
  OSSL_FUNC_core_new_error_fn *new_error;
  OSSL_FUNC_core_vset_error_fn *vset_error;
  OSSL_FUNC_core_obj_create_fn *obj_create;
  OSSL_FUNC_provider_register_child_cb_fn *watch_providers;
  OSSL_FUNC_provider_deregister_child_cb_fn *stop_watching;
  OSSL_FUNC_provider_name_fn *provider_name;
  OSSL_FUNC_provider_get0_provider_ctx_fn *provider_context;
  OSSL_FUNC_provider_get0_dispatch_fn *provider_dispatch;
};

struct provider {
  const OSSL_CORE_HANDLE *handle;
  struct core core;
  bool starting;
  // Null unless the configuration names a file for them.
  struct counters *counters;
  // OpenSSL's own provider, while it is loaded.
  const OSSL_CORE_HANDLE *_Atomic fallback;
  char status[192];
};

struct backend {
  const char *name;
  // An OID and its name, which exist only once this provider has started.
  const char *started_oid, *started_name;
  // Reads the options, and fails unless the protection is in force or waived.
  bool (*start)(struct provider *provider);
  const char *(*enforcement)(void);
  const OSSL_ALGORITHM *(*algorithms)(int operation);
};

// Each module defines this.
extern const struct backend provider_backend;

// Puts an error on OpenSSL's queue, and returns false.
bool provider_fail(const struct provider *provider, enum provider_reason reason,
                   const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

// A line of the provider's section in openssl.cnf, or null.
const char *provider_option(const struct provider *provider, const char *name);
// The same for a switch, which is off when it is absent.
bool provider_switch(const struct provider *provider, const char *name,
                     bool *on);

// The default provider's functions for an algorithm that a back end covers only
// in part, and its context. Null if it is not loaded.
const OSSL_DISPATCH *provider_fallback(const struct provider *provider,
                                       int operation, const char *name,
                                       void **context);

#define DISPATCH(number, function) {(number), (void (*)(void))(function)}

#endif

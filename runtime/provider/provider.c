// SPDX-License-Identifier: MIT
// Loading and unloading, options and errors.

#include "provider.h"
#include "params.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool provider_fail(const struct provider *provider, enum provider_reason reason,
                   const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  // Few programs print the errors of loading their configuration.
  if (provider->starting) {
    va_list copy;
    va_copy(copy, arguments);
    fprintf(stderr, "the %s provider cannot start: ", provider_backend.name);
    vfprintf(stderr, format, copy);
    fputc('\n', stderr);
    va_end(copy);
  }
  provider->core.new_error(provider->handle);
  provider->core.vset_error(provider->handle, reason, format, arguments);
  va_end(arguments);
  return false;
}

const char *provider_option(const struct provider *provider, const char *name) {
  const char *value = NULL;
  OSSL_PARAM request[] = {
      {name, OSSL_PARAM_UTF8_PTR, (void *)&value, 0, OSSL_PARAM_UNMODIFIED},
      PARAM_END};
  provider->core.get_params(provider->handle, request);
  return value;
}

bool provider_switch(const struct provider *provider, const char *name,
                     bool *on) {
  static const char *const words[] = {"0",  "1",   "false", "true",
                                      "no", "yes", "off",   "on"};
  const char *value = provider_option(provider, name);
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (strcasecmp(value ? value : "0", words[i]) == 0) {
      *on = i % 2;
      return true;
    }
  return provider_fail(provider, REASON_BAD_OPTION,
                       "%s must be 1 or 0, not '%s'", name, value);
}

const OSSL_DISPATCH *provider_fallback(const struct provider *provider,
                                       int operation, const char *name,
                                       void **context) {
  const OSSL_CORE_HANDLE *other = provider->fallback;
  if (!other)
    return NULL;
  const OSSL_DISPATCH *function = provider->core.provider_dispatch(other);
  while (function->function_id != OSSL_FUNC_PROVIDER_QUERY_OPERATION)
    function++;
  *context = provider->core.provider_context(other);
  int uncached;
  const OSSL_ALGORITHM *algorithm = OSSL_FUNC_provider_query_operation(
      function)(*context, operation, &uncached);
  for (; algorithm && algorithm->algorithm_names; algorithm++)
    if (strcmp(algorithm->algorithm_names, name) == 0)
      return algorithm->implementation;
  return NULL;
}

static int note_loaded(const OSSL_CORE_HANDLE *other, void *context) {
  struct provider *provider = context;
  if (strcmp(provider->core.provider_name(other), "default") == 0)
    provider->fallback = other;
  return 1;
}

static int note_unloaded(const OSSL_CORE_HANDLE *other, void *context) {
  struct provider *provider = context;
  if (provider->fallback == other)
    provider->fallback = NULL;
  return 1;
}

static int ignore_properties(const char *properties, void *context) {
  return 1;
}

static const OSSL_PARAM *gettable_params(void *context) {
  static const OSSL_PARAM list[] = {PARAM(OSSL_PROV_PARAM_NAME, UTF8_PTR),
                                    PARAM(OSSL_PROV_PARAM_VERSION, UTF8_PTR),
                                    PARAM(OSSL_PROV_PARAM_BUILDINFO, UTF8_PTR),
                                    PARAM_SIZE(OSSL_PROV_PARAM_STATUS),
                                    PARAM("enforcement", UTF8_PTR),
                                    PARAM_END};
  return list;
}

// `openssl list -providers -verbose` prints no value but the build's.
static const char *describe_status(struct provider *provider) {
  char *text = provider->status;
  size_t size = sizeof provider->status;
  size_t used =
      snprintf(text, size, "enforcement: %s", provider_backend.enforcement());
  if (provider->counters)
    counters_describe(provider->counters, text + used, size - used);
  return text;
}

static int get_params(void *context, OSSL_PARAM params[]) {
  bool ok = true;
  for (OSSL_PARAM *p = params; ok && p && p->key; p++)
    if (param_is(p, OSSL_PROV_PARAM_NAME))
      ok = param_put_text(p, provider_backend.name);
    else if (param_is(p, OSSL_PROV_PARAM_VERSION))
      ok = param_put_text(p, PROVIDER_VERSION);
    else if (param_is(p, OSSL_PROV_PARAM_BUILDINFO))
      ok = param_put_text(p, describe_status(context));
    else if (param_is(p, OSSL_PROV_PARAM_STATUS))
      ok = param_put_size(p, 1);
    else if (param_is(p, "enforcement"))
      ok = param_put_text(p, provider_backend.enforcement());
  return ok;
}

static const OSSL_ALGORITHM *query_operation(void *context, int operation,
                                             int *uncached) {
  *uncached = 0;
  return provider_backend.algorithms(operation);
}

static const OSSL_ITEM *reason_strings(void *context) {
  static const OSSL_ITEM reasons[] = {{REASON_CANNOT_START, "cannot start"},
                                      {REASON_BAD_OPTION, "bad option"},
                                      {REASON_BAD_PARAMETER, "bad parameter"},
                                      {REASON_WRONG_STATE, "call out of order"},
                                      {REASON_NO_MEMORY, "out of memory"},
                                      {REASON_UNSUPPORTED, "not supported"},
                                      {REASON_REFUSED, "refused"},
                                      {0, NULL}};
  return reasons;
}

static void release(struct provider *provider) {
  counters_close(provider->counters);
  free(provider);
}

static void teardown(void *context) {
  struct provider *provider = context;
  provider->core.stop_watching(provider->handle);
  release(provider);
}

static struct core find_core(const OSSL_DISPATCH *function) {
  struct core core = {0};
  for (; function->function_id; function++)
    switch (function->function_id) {
#define TAKE(field, NAME, name)                                                \
  case OSSL_FUNC_##NAME:                                                       \
    core.field = OSSL_FUNC_##name(function);                                   \
    break
      TAKE(get_params, CORE_GET_PARAMS, core_get_params);
      TAKE(new_error, CORE_NEW_ERROR, core_new_error);
      TAKE(vset_error, CORE_VSET_ERROR, core_vset_error);
      TAKE(obj_create, CORE_OBJ_CREATE, core_obj_create);
      TAKE(watch_providers, PROVIDER_REGISTER_CHILD_CB,
           provider_register_child_cb);
      TAKE(stop_watching, PROVIDER_DEREGISTER_CHILD_CB,
           provider_deregister_child_cb);
      TAKE(provider_name, PROVIDER_NAME, provider_name);
      TAKE(provider_context, PROVIDER_GET0_PROVIDER_CTX,
           provider_get0_provider_ctx);
      TAKE(provider_dispatch, PROVIDER_GET0_DISPATCH, provider_get0_dispatch);
#undef TAKE
    default:
      break;
    }
  return core;
}

static bool start(struct provider *provider) {
  const struct backend *backend = &provider_backend;
  if (!backend->start(provider))
    return false;
  const char *path = provider_option(provider, "counters");
  const char *problem = path ? counters_open(path, &provider->counters) : NULL;
  if (problem)
    return provider_fail(provider, REASON_BAD_OPTION,
                         "cannot keep counters in %s: %s", path, problem);
  const struct core *core = &provider->core;
  if (!core->obj_create(provider->handle, backend->started_oid,
                        backend->started_name, backend->started_name) ||
      !core->watch_providers(provider->handle, note_loaded, note_unloaded,
                             ignore_properties, provider))
    return provider_fail(provider, REASON_CANNOT_START,
                         "OpenSSL did not register it");
  return true;
}

__attribute__((visibility("default"))) int
OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                   const OSSL_DISPATCH **out, void **context) {
  static const OSSL_DISPATCH functions[] = {
      DISPATCH(OSSL_FUNC_PROVIDER_TEARDOWN, teardown),
      DISPATCH(OSSL_FUNC_PROVIDER_GETTABLE_PARAMS, gettable_params),
      DISPATCH(OSSL_FUNC_PROVIDER_GET_PARAMS, get_params),
      DISPATCH(OSSL_FUNC_PROVIDER_QUERY_OPERATION, query_operation),
      DISPATCH(OSSL_FUNC_PROVIDER_GET_REASON_STRINGS, reason_strings),
      {0, NULL}};
  struct provider *provider = malloc(sizeof *provider);
  if (!provider)
    return 0;
  *provider = (struct provider){
      .handle = handle, .core = find_core(in), .starting = true};
  if (!start(provider)) {
    release(provider);
    return 0;
  }
  provider->starting = false;
  *out = functions;
  *context = provider;
  return 1;
}

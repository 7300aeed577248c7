// SPDX-License-Identifier: MIT
// From templates and secrets to stubs.

#include "derive.h"
#include "device.h"
#include "error.h"
#include "guard.h"
#include "pool.h"
#include "staging.h"

#include <string.h>
#include <sys/param.h>

// What an xom_derive function is promised, and the frames above it.
enum { FILL_STACK = 1024 + 512 };

struct order {
  const struct xom_template *const *templates;
  size_t count;
  xom_derive *derive;
  const void *context;
  // Where each template goes in the slot, and where the last one ends.
  size_t offsets[XOM_MAX_STUBS], size;
  // A hypervisor lets a page be entered only at its first byte.
  bool whole_pages;
};

void xom_wipe(void *bytes, size_t bytes_len) {
  if (bytes_len != 0)
    memset(bytes, 0, bytes_len);
  __asm__ volatile("" ::"r"(bytes) : "memory");
}

static const char *feature_name(uint64_t features) {
#define NAME_IF_AMONG(architecture, name, bit, llvm_name)                      \
  if (XOM_ARCH_##architecture == xom_machine.arch && (features >> (bit) & 1))  \
    return llvm_name;
  XOM_FEATURES(NAME_IF_AMONG)
  return "an unknown extension";
}

// A template is code that the program has linked, so this looks for mix-ups,
// not for malice.
static enum xom_status check_template(const struct xom_template *code) {
  if (!code || code->magic != XOM_TEMPLATE_MAGIC)
    return xom_fail(XOM_ERR_TEMPLATE, "xomgen did not make it");
  if (code->version != XOM_TEMPLATE_VERSION)
    return xom_fail(XOM_ERR_TEMPLATE, "its version is %u, and libxom reads %u",
                    code->version, XOM_TEMPLATE_VERSION);
  if (code->arch != xom_machine.arch)
    return xom_fail(XOM_ERR_TEMPLATE, "it is for another architecture");
  if ((code->flags & XOM_TEMPLATE_KEYED) && code->code_size == 0)
    return xom_fail(XOM_ERR_TEMPLATE,
                    "its built-in key was wiped when it was first used");
  if (code->code_size > XOM_MAX_CODE_SIZE || code->key_size > XOM_MAX_KEY_SIZE)
    return xom_fail(XOM_ERR_TEMPLATE,
                    "it has %u bytes of code and %u of key; the limits are %u "
                    "and %u",
                    code->code_size, code->key_size, XOM_MAX_CODE_SIZE,
                    XOM_MAX_KEY_SIZE);
  if (code->entry >= code->code_size)
    return xom_fail(XOM_ERR_TEMPLATE, "its entry is outside its code");
  uint64_t missing = code->features & ~xom_cpu_features();
  if (missing)
    return xom_fail(XOM_ERR_CPU, "the stub uses %s", feature_name(missing));
  return XOM_OK;
}

// No stub crosses from one page to the next.
static enum xom_status lay_out(struct order *order) {
  enum xom_enforcement device;
  enum xom_status status = xom_find_device(&device);
  if (status)
    return status;
  order->whole_pages = device == XOM_HYPERVISOR;
  for (size_t i = 0; i < order->count; i++) {
    if ((status = check_template(order->templates[i])))
      return status;
    if (order->whole_pages && order->templates[i]->entry != 0)
      return xom_fail(XOM_ERR_TEMPLATE,
                      "the hypervisor needs its entry at its first byte");
    size_t size = order->templates[i]->code_size;
    size_t offset = roundup(order->size, XOM_ALIGNMENT);
    if (order->whole_pages || offset % XOM_PAGE + size > XOM_PAGE)
      offset = roundup(offset, XOM_PAGE);
    order->offsets[i] = offset;
    order->size = offset + size;
  }
  return XOM_OK;
}

// Out of line, so that its frame is below the caller's and it gives back the
// callee-saved registers.
__attribute__((noinline)) static void fill(const struct order *order,
                                           struct xom_staging *staging) {
  order->derive(staging->secrets, order->context);
  size_t end = 0;
  for (size_t i = 0; i < order->count; i++) {
    const struct xom_template *code = order->templates[i];
    uint8_t *copy = staging->code + order->offsets[i];
    memset(staging->code + end, xom_machine.trap_byte, order->offsets[i] - end);
    memcpy(copy, xom_template_code(code), code->code_size);
    if (!(code->flags & XOM_TEMPLATE_KEYED))
      xom_template_patch(code, copy, staging->secrets);
    end = order->offsets[i] + code->code_size;
  }
  xom_wipe(staging->secrets, sizeof staging->secrets);
}

static void wipe_built_in_key(const struct xom_template *code) {
  if (code->flags & XOM_TEMPLATE_KEYED) {
    xom_wipe((void *)xom_template_code(code), code->code_size);
    ((struct xom_template *)code)->code_size = 0;
  }
}

static enum xom_status make(struct order *order, struct xom_stub *stubs) {
  struct xom_staging *staging;
  enum xom_status status;
  if ((status = lay_out(order)) || (status = xom_find_staging(&staging)))
    return status;

  xom_guard guard = xom_enter();
  fill(order, staging);
  xom_wipe_registers();
  xom_wipe_stack(FILL_STACK, 0);
  xom_leave(guard);

  const char *slot;
  status = xom_pool_store(staging->code, order->size,
                          order->whole_pages ? XOM_PAGE : XOM_SLOT_UNIT,
                          &stubs->arena, &slot);
  xom_wipe(staging->code, order->size);
  for (size_t i = 0; i < order->count && !status; i++) {
    stubs[i].entry = slot + order->offsets[i] + order->templates[i]->entry;
    wipe_built_in_key(order->templates[i]);
  }
  return status;
}

enum xom_status xom_stubs_derive(struct xom_stub *stubs,
                                 const struct xom_template *const *templates,
                                 size_t count, xom_derive *derive,
                                 const void *context) {
  if (count == 0 || count > XOM_MAX_STUBS)
    return xom_fail(XOM_ERR_ARGUMENT, "%zu stubs in one slot", count);
  memset(stubs, 0, count * sizeof *stubs);
  struct order order = {.templates = templates,
                        .count = count,
                        .derive = derive,
                        .context = context};
  xom_lock();
  enum xom_status status = make(&order, stubs);
  xom_unlock();
  return status;
}

struct bytes {
  const void *start;
  size_t size;
};

static void copy_secrets(void *secrets, const void *context) {
  const struct bytes *given = context;
  if (given->size != 0)
    memcpy(secrets, given->start, given->size);
}

enum xom_status xom_stub_create(struct xom_stub *stub,
                                const struct xom_template *code,
                                const void *secrets, size_t secrets_len) {
  if (!stub)
    return xom_fail(XOM_ERR_ARGUMENT, "the stub is null");
  *stub = (struct xom_stub){0};
  enum xom_status status = check_template(code);
  if (status)
    return status;
  size_t wanted = code->flags & XOM_TEMPLATE_KEYED ? 0 : code->key_size;
  if (secrets_len != wanted)
    return xom_fail(XOM_ERR_KEY_LENGTH, "the stub takes %zu bytes, not %zu",
                    wanted, secrets_len);
  if (!secrets && secrets_len != 0)
    return xom_fail(XOM_ERR_ARGUMENT, "the secrets are null");
  return xom_stubs_derive(stub, &code, 1, copy_secrets,
                          &(struct bytes){secrets, secrets_len});
}

void xom_stub_destroy(struct xom_stub *stub) {
  if (!stub)
    return;
  if (stub->arena) {
    if (xom_lock())
      xom_pool_release(stub->arena, stub->entry);
    xom_unlock();
  }
  *stub = (struct xom_stub){0};
}

uint64_t xom_stub_call(const struct xom_stub *stub, uint64_t a, uint64_t b,
                       uint64_t c, uint64_t d, uint64_t e, uint64_t f) {
  xom_guard guard = xom_enter();
  uint64_t result = xom_call(stub->entry, a, b, c, d, e, f);
  xom_leave(guard);
  return result;
}

// SPDX-License-Identifier: MIT
// For the linker's --wrap. kernel.c lacks the memory files that libxom keeps
// stubs in, so this patches the same templates into ordinary memory.

#include "derive.h"

#include <stdlib.h>
#include <string.h>
#include <xom/crypto.h>
#include <xom/template.h>

const char *__real_xom_variant_name(enum xom_algorithm algorithm, size_t index);

// Emulation is slow, and all but the widest variant run elsewhere.
const char *__wrap_xom_variant_name(enum xom_algorithm algorithm,
                                    size_t index) {
  return index ? NULL : __real_xom_variant_name(algorithm, 0);
}

enum xom_status __wrap_xom_init(unsigned options) { return XOM_OK; }

enum xom_status
__wrap_xom_stubs_derive(struct xom_stub *stubs,
                        const struct xom_template *const *templates,
                        size_t count, xom_derive *derive, const void *context) {
  _Alignas(64) uint8_t secrets[XOM_MAX_KEY_SIZE];
  derive(secrets, context);
  uint8_t *pages = aligned_alloc(XOM_ALIGNMENT, count * XOM_MAX_CODE_SIZE);
  if (!pages)
    return XOM_ERR_NO_MEMORY;
  for (size_t i = 0; i < count; i++) {
    const struct xom_template *stub = templates[i];
    uint8_t *code = pages + i * XOM_MAX_CODE_SIZE;
    memcpy(code, xom_template_code(stub), stub->code_size);
    xom_template_patch(stub, code, secrets);
    stubs[i] = (struct xom_stub){code + stub->entry, (void *)pages};
  }
  return XOM_OK;
}

void __wrap_xom_stub_destroy(struct xom_stub *stub) { free(stub->arena); }

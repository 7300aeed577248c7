/* SPDX-License-Identifier: MIT */
/* Loads a template into plain executable memory, so that these tests need no libxom. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <xom/template.h>

#define REQUIRE(condition)                                                     \
  ((condition) ? (void)0                                                       \
               : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

/* `key` is null if the template needs none. */
static inline const void *load(const struct xom_template *stub,
                               const void *key) {
  char *page = mmap(NULL, XOM_MAX_CODE_SIZE + XOM_ALIGNMENT,
                    PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(page != MAP_FAILED);
  char *code = page + XOM_ALIGNMENT;
  memcpy(code, xom_template_code(stub), stub->code_size);
  if (key)
    xom_template_patch(stub, (uint8_t *)code, key);
  __builtin___clear_cache(code, code + stub->code_size);
  return code + stub->entry;
}

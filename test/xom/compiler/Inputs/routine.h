/* SPDX-License-Identifier: MIT */
/* Lets one source be compiled both into stubs and into ordinary functions. */
#ifdef __XOMGEN__
#include <xom/stub.h>
#else
#include "load.h"
#include "plain.h"
#endif

typedef uint8_t u8x16 __attribute__((vector_size(16)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));

static inline void publish(void *to, xom_u64x2 value) {
#if defined(__riscv) && !defined(__riscv_vector)
  value = (xom_u64x2){xom_declassify(value[0]), xom_declassify(value[1])};
#else
  value = xom_declassify_vector(value);
#endif
  __builtin_memcpy(to, &value, sizeof value);
}

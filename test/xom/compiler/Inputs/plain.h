/* SPDX-License-Identifier: MIT */
/* Stands in for <xom/stub.h> in an ordinary build, with the key in memory. */
#include <stddef.h>
#include <stdint.h>

typedef uint64_t xom_u64x2 __attribute__((vector_size(16)));

static uint8_t key[256];

#define KEY_AT(type, offset)                                                   \
  ({                                                                           \
    type read;                                                                 \
    __builtin_memcpy(&read, key + (offset), sizeof read);                      \
    read;                                                                      \
  })

#define XOM_STUB(key_size)
#define xom_secret32(offset) KEY_AT(uint32_t, offset)
#define xom_secret64(offset) KEY_AT(uint64_t, offset)
#define xom_secret128(offset) KEY_AT(xom_u64x2, offset)
#define xom_secret32_here xom_secret32
#define xom_secret64_here xom_secret64
#define xom_secret128_here xom_secret128
#define xom_const64(value) ((uint64_t)(value))
#define xom_const128(low, high) ((xom_u64x2){low, high})
#define xom_classify(value) (value)
#define xom_declassify(value) (value)
#define xom_declassify_vector(value) (value)
#define xom_pin(value) (value)
#define xom_pin_vector(value) (value)

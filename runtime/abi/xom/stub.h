/* SPDX-License-Identifier: MIT */
/* What the source of a stub includes. Only xomgen compiles it: see
 * docs/xomgen.md. */
#ifndef XOM_STUB_H
#define XOM_STUB_H

#include <stddef.h>
#include <stdint.h>

/*
 * Makes a function a stub with `key_size` bytes of key material. It takes up to
 * six pointers and integers, and returns nothing or an integer of 32 or 64
 * bits. All that it calls is inlined.
 */
#define XOM_STUB(key_size)                                                     \
  __attribute__((annotate("xom.stub", (unsigned)(key_size))))

typedef uint64_t xom_u64x2 __attribute__((vector_size(16)));
typedef uint64_t xom_u64x4 __attribute__((vector_size(32)));
typedef uint64_t xom_u64x8 __attribute__((vector_size(64)));

/*
 * Key material at a byte offset, little-endian. The offset must be a constant
 * once functions are inlined and loops unrolled. The compiler merges equal uses
 * and moves them out of loops, so each value may hold a register for long.
 */
uint32_t xom_secret32(size_t offset) __attribute__((const));
uint64_t xom_secret64(size_t offset) __attribute__((const));
xom_u64x2 xom_secret128(size_t offset) __attribute__((const));

/* The same, built again at each use and in source order: for when registers are
 * short. */
uint32_t xom_secret32_here(size_t offset);
uint64_t xom_secret64_here(size_t offset);
xom_u64x2 xom_secret128_here(size_t offset);

/*
 * Public constants that the optimiser cannot see into. Ordinary constants work
 * too, but these keep a shuffle or a multiplication as it is written, and say
 * where the value is built.
 */
uint64_t xom_const64(uint64_t value) __attribute__((const));
uint64_t xom_const64_here(uint64_t value);
xom_u64x2 xom_const128(uint64_t low, uint64_t high) __attribute__((const));
xom_u64x2 xom_const128_here(uint64_t low, uint64_t high);

/* Repeats 128 bits in each lane of a wider vector. */
#define xom_broadcast256(value) XOM_REPEAT(value, 0, 1, 0, 1)
#define xom_broadcast512(value) XOM_REPEAT(value, 0, 1, 0, 1, 0, 1, 0, 1)

/* Makes a value public: only then may it be stored, returned, branched on or
 * used as an index. */
#define xom_declassify(value) XOM_MARK_INTEGER("xom.declassify", value)
#define xom_declassify_vector(value)                                           \
  XOM_MARK(, "xom.declassify", XOM_VECTOR, value)

/* Makes a value secret. Apply it straight to the load. What comes from a secret
 * is one already. */
#define xom_classify(value) XOM_MARK_INTEGER("xom.classify", value)
#define xom_classify_vector(value) XOM_MARK(, "xom.classify", XOM_VECTOR, value)

/* Has the value in a register at this point, in source order, and hides where
 * it came from. */
#define xom_pin(value) XOM_MARK(volatile, "xom.pin", "r", value)
#define xom_pin_vector(value) XOM_MARK(volatile, "xom.pin", XOM_VECTOR, value)

/*
 * A stub that may be restarted must not overwrite what it has read. Reading
 * through the result of this promises that the same call has already written
 * those bytes.
 */
const void *xom_written(const void *pointer) __attribute__((const));

/* The rest is not for direct use. */

#if defined(__x86_64__)
#define XOM_VECTOR "v"
#elif defined(__aarch64__)
#define XOM_VECTOR "w"
#else
#define XOM_VECTOR "vr"
#endif

#define XOM_MARK(qualifier, mark, constraint, value)                           \
  __extension__({                                                              \
    __auto_type xom_marked = (value);                                          \
    __asm__ qualifier("/* " mark " */" : "+" constraint(xom_marked));          \
    xom_marked;                                                                \
  })

/* Widened first, so that no other secret is left in the top of the register. */
#define XOM_MARK_INTEGER(mark, value)                                          \
  __extension__({                                                              \
    __auto_type xom_narrow = (value);                                          \
    _Static_assert(sizeof(xom_narrow) <= 8,                                    \
                   "wider than a register: use the _vector form");             \
    (__typeof__(xom_narrow))XOM_MARK(, mark, "r", (uint64_t)xom_narrow);       \
  })

#define XOM_REPEAT(value, ...)                                                 \
  __extension__({                                                              \
    xom_u64x2 xom_lane = (xom_u64x2)(value);                                   \
    __builtin_shufflevector(xom_lane, xom_lane, __VA_ARGS__);                  \
  })

#endif

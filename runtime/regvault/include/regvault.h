/* SPDX-License-Identifier: MIT */
/*
 * RegVault's annotations. Each expands to nothing without -fsanitize=regvault,
 * and under other compilers.
 */
#ifndef REGVAULT_H
#define REGVAULT_H

#ifdef __has_feature
#define REGVAULT_HAS(feature) __has_feature(feature)
#else
#define REGVAULT_HAS(feature) 0
#endif

#if REGVAULT_HAS(regvault_data)
/* Encrypted, bound to its address, and checked on each read. */
#define __rand__ __attribute__((regvault_rand))
/* 64-bit scalars take one word and can be atomic, but are not checked. */
#define __rand_unchecked__ __attribute__((regvault_rand_unchecked))
/* Not bound to its address, so it may be moved as bytes. */
#define __rand_movable__ __attribute__((regvault_rand_movable))
#else
#define __rand__
#define __rand_unchecked__
#define __rand_movable__
#endif

#if REGVAULT_HAS(regvault_fnptr)
/* These function pointers are shared with code that does not decrypt them. */
#define __regvault_plain __attribute__((regvault_plain))
#else
#define __regvault_plain
#endif

#if REGVAULT_HAS(regvault_spill)
/* Everything that this function spills is encrypted. */
#define __regvault_sensitive __attribute__((regvault_sensitive))
#else
#define __regvault_sensitive
#endif

/*
 * Makes COUNT objects at TO readable again after they were moved, as bytes,
 * from FROM. FROM is never read, so it may have been freed.
 */
#if REGVAULT_HAS(regvault_data) || REGVAULT_HAS(regvault_fnptr)
#ifndef __ASSEMBLER__
void __regvault_rekey(void *to, const void *from, __SIZE_TYPE__ bytes);
#endif
#define regvault_rekey(to, from, count)                                        \
  __regvault_rekey((to), (from), (count) * sizeof(*(to)))
#else
#define regvault_rekey(to, from, count)                                        \
  ((void)(to), (void)(from), (void)(count))
#endif

#endif

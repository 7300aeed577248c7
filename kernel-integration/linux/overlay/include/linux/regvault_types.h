/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * RegVault's annotations and per-thread state. Nearly every file includes this
 * one, so everything else is in <linux/regvault.h>.
 */
#ifndef _LINUX_REGVAULT_TYPES_H
#define _LINUX_REGVAULT_TYPES_H

#include <linux/types.h>

/*
 * __rand__ keeps a field encrypted and checks it at each read. A 64-bit field
 * then takes two words, which a lockless reader could see half written: such
 * pointers take __rand_unchecked__, and decrypt to a wild address if changed.
 */
#ifdef CONFIG_REGVAULT_DATA
#if __has_feature(regvault_data)
#define __rand__ __attribute__((regvault_rand))
#define __rand_unchecked__ __attribute__((regvault_rand_unchecked))
#elif defined(MODULE)
#error "this kernel's modules need -fsanitize=regvault-data"
#endif
#endif

#ifndef __rand__
#define __rand__
#define __rand_unchecked__
#endif

/* A function pointer in clear, for assembly, firmware or user space to share. */
#ifdef CONFIG_REGVAULT_FNPTR
#if __has_feature(regvault_fnptr_address)
#define __regvault_plain __attribute__((regvault_plain))
#elif defined(MODULE)
#error "this kernel's modules need -fsanitize=regvault-fnptr-address"
#endif
#endif

#ifndef __regvault_plain
#define __regvault_plain
#endif

/* A function that handles secrets: all that it spills is encrypted. */
#ifdef CONFIG_REGVAULT_SPILL
#if __has_feature(regvault_spill)
#define __regvault_sensitive __attribute__((regvault_sensitive))
#endif
#endif

#ifndef __regvault_sensitive
#define __regvault_sensitive
#endif

/*
 * The key is what these words decrypt to under the master key, each with its
 * own address as the tweak. Random bytes are thus a fresh key that was never in
 * memory, and a copy at another address is an unrelated key.
 */
struct regvault_wrapped_key {
	u64 half[2];
};

struct regvault_thread {
	struct regvault_wrapped_key return_key;
	struct regvault_wrapped_key context_key;
	/* Ends the chain of registers that __switch_to() saved. */
	u64 switch_terminator;
	/* The user keys are derived from this: new at exec, kept over fork. */
	u64 user_seed[2];
	/* Set at the first use, so that other programs pay nothing. */
	bool uses_user_keys;
};

#endif /* _LINUX_REGVAULT_TYPES_H */

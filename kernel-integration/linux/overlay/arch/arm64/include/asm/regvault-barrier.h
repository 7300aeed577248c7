/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Acquire and release for protected fields. Inline assembly would move their
 * ciphertext; the compiler's builtins convert it, and emit the same LDAR or STLR.
 */
#ifndef __ASM_REGVAULT_BARRIER_H
#define __ASM_REGVAULT_BARRIER_H

#ifdef CONFIG_REGVAULT_SLOTS

#define __regvault_if_size(x, type, other) \
	__builtin_choose_expr(sizeof(x) == sizeof(type), (type)0, other)

#define __regvault_word_for(x)               \
	typeof(__regvault_if_size(           \
		x, __u8,                     \
		__regvault_if_size(x, __u16, \
				   __regvault_if_size(x, __u32, 0UL))))

/* Through __p, a member of a packed struct counts as aligned, as it must be. */
#define __regvault_declare_access(p)              \
	typeof(p) __p = (p);                      \
	union {                                   \
		__typeof_unqual__(*__p) __val;    \
		__regvault_word_for(*__p) __word; \
	} __u;                                    \
	compiletime_assert_atomic_type(*__p)

#undef __smp_store_release
#define __smp_store_release(p, v)                                       \
	do {                                                            \
		__regvault_declare_access(p);                           \
		__u.__val = (__force typeof(__u.__val))(v);             \
		barrier();                                              \
		__atomic_store_n((typeof(__u.__word) *)__p, __u.__word, \
				 __ATOMIC_RELEASE);                     \
	} while (0)

#undef __smp_load_acquire
#define __smp_load_acquire(p)                                           \
	({                                                              \
		__regvault_declare_access(p);                           \
		__u.__word = __atomic_load_n((typeof(__u.__word) *)__p, \
					     __ATOMIC_ACQUIRE);         \
		barrier();                                              \
		(typeof(*__p))__u.__val;                                \
	})

#endif /* CONFIG_REGVAULT_SLOTS */

#endif /* __ASM_REGVAULT_BARRIER_H */

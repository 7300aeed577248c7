/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * xchg() and cmpxchg() on function pointers. The architecture's assembly would
 * exchange a plain value with an encrypted one; the compiler's builtins convert
 * both. Every other type takes the architecture's code as before.
 */
#ifndef _LINUX_REGVAULT_ATOMIC_H
#define _LINUX_REGVAULT_ATOMIC_H

#ifdef CONFIG_REGVAULT_FNPTR

#define __regvault_as_pointer(x) \
	__builtin_choose_expr(__builtin_classify_type(x) == 5, (x), (char *)0)

/* Only a function, as a parameter, is adjusted to a pointer to itself. */
#define __regvault_is_function_pointer(x)                               \
	__builtin_types_compatible_p(                                   \
		void (*)(__typeof_unqual__(*__regvault_as_pointer(x))), \
		void (*)(typeof(__regvault_as_pointer(x))))

#define __regvault_xchg(ptr, new)                                             \
	({                                                                    \
		unsigned long __rv_word = (unsigned long)(new);               \
		smp_mb(); /* as strong as every variant */                    \
		__rv_word = __atomic_exchange_n((unsigned long *)(ptr),       \
						__rv_word, __ATOMIC_RELAXED); \
		smp_mb(); /* likewise */                                      \
		(typeof(*(ptr)))__rv_word;                                    \
	})

#define __regvault_cmpxchg(ptr, old, new)                                      \
	({                                                                     \
		unsigned long __rv_old = (unsigned long)(old);                 \
		unsigned long __rv_new = (unsigned long)(new);                 \
		smp_mb(); /* as strong as every variant */                     \
		__atomic_compare_exchange_n((unsigned long *)(ptr), &__rv_old, \
					    __rv_new, false, __ATOMIC_RELAXED, \
					    __ATOMIC_RELAXED);                 \
		smp_mb(); /* likewise */                                       \
		(typeof(*(ptr)))__rv_old;                                      \
	})

#define __regvault_atomic(op, arch_op, ptr, ...)                      \
	__builtin_choose_expr(__regvault_is_function_pointer(*(ptr)), \
			      __regvault_##op(ptr, __VA_ARGS__),      \
			      arch_op(ptr, __VA_ARGS__))

#undef raw_xchg
#undef raw_xchg_acquire
#undef raw_xchg_release
#undef raw_xchg_relaxed
#define raw_xchg(...) __regvault_atomic(xchg, arch_xchg, __VA_ARGS__)
#define raw_xchg_acquire(...) \
	__regvault_atomic(xchg, arch_xchg_acquire, __VA_ARGS__)
#define raw_xchg_release(...) \
	__regvault_atomic(xchg, arch_xchg_release, __VA_ARGS__)
#define raw_xchg_relaxed(...) \
	__regvault_atomic(xchg, arch_xchg_relaxed, __VA_ARGS__)

#undef raw_cmpxchg
#undef raw_cmpxchg_acquire
#undef raw_cmpxchg_release
#undef raw_cmpxchg_relaxed
#define raw_cmpxchg(...) __regvault_atomic(cmpxchg, arch_cmpxchg, __VA_ARGS__)
#define raw_cmpxchg_acquire(...) \
	__regvault_atomic(cmpxchg, arch_cmpxchg_acquire, __VA_ARGS__)
#define raw_cmpxchg_release(...) \
	__regvault_atomic(cmpxchg, arch_cmpxchg_release, __VA_ARGS__)
#define raw_cmpxchg_relaxed(...) \
	__regvault_atomic(cmpxchg, arch_cmpxchg_relaxed, __VA_ARGS__)

#endif /* CONFIG_REGVAULT_FNPTR */

#endif /* _LINUX_REGVAULT_ATOMIC_H */

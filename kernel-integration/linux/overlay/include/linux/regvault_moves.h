/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A function pointer is bound to its address, so each move must re-key it. The
 * compiler does that where it knows the layout of what moved. Elsewhere it
 * calls these, because they are declared, instead of refusing the code.
 */
#ifndef _LINUX_REGVAULT_MOVES_H
#define _LINUX_REGVAULT_MOVES_H

#ifdef CONFIG_REGVAULT_FNPTR
/* Follows a copy as bytes. @from is not read, so it may have been freed. */
void __regvault_rekey_bytes(void *to, const void *from, size_t size);
/* The swap functions for sort() and sort_r(). */
void __regvault_swap(void *a, void *b, int size);
void __regvault_swap_r(void *a, void *b, int size, const void *priv);
#else
static inline void __regvault_rekey_bytes(void *to, const void *from,
					  size_t size)
{
}
#endif

#endif /* _LINUX_REGVAULT_MOVES_H */

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Re-keys the function pointers among bytes whose layout is not known.
 *
 * They identify themselves: decrypted with the address that it came from, a
 * function pointer gives a function, and any other word gives 64 random bits.
 */

#include <linux/align.h>
#include <linux/err.h>
#include <linux/export.h>
#include <linux/kallsyms.h>
#include <linux/kernel.h>
#include <linux/minmax.h>
#include <linux/regvault_compare.h>
#include <linux/regvault_moves.h>
#include <linux/unaligned.h>

#include "rekey.h"

typedef void (*function_t)(void);

struct unaligned_slot {
	function_t function;
} __packed;

static unsigned long decrypt_as_if_at(unsigned long stored, const void *address)
{
	union {
		unsigned long word;
		struct {
			function_t function;
		} slot;
	} copy = { stored };

	__regvault_rekey(&copy.slot, address, sizeof(copy.slot));
	return (unsigned long)copy.slot.function;
}

static bool is_function(unsigned long value)
{
	unsigned long offset;

	/* A marker such as ERR_PTR(), or the offset that kfree_rcu() keeps. */
	if (value <= MAX_ERRNO || IS_ERR_VALUE(value))
		return true;
	/* All code is at the top of the address space. */
	if (likely(~value >> 48))
		return false;
	if (core_kernel_text(value))
		return kallsyms_lookup_size_offset(value, NULL, &offset) &&
		       !offset;
	/* A stripped module has no symbols for its static functions. */
	return kernel_text_address(value);
}

void __regvault_rekey_bytes(void *to, const void *from, size_t size)
{
	size_t at = PTR_ALIGN(from, sizeof(long)) - from;

	if (!from || from == to)
		return;
	for (; at + sizeof(long) <= size; at += sizeof(long)) {
		unsigned long value = get_unaligned((unsigned long *)(to + at));
		struct unaligned_slot *slot = to + at;

		if (!value)
			continue;
		value = decrypt_as_if_at(value, from + at);
		if (is_function(value))
			slot->function = (function_t)value;
	}
}
EXPORT_SYMBOL(__regvault_rekey_bytes);

void __regvault_swap(void *a, void *b, int size)
{
	for (int i = 0; i < size; i++)
		swap(((u8 *)a)[i], ((u8 *)b)[i]);
	__regvault_rekey_bytes(a, b, size);
	__regvault_rekey_bytes(b, a, size);
}
EXPORT_SYMBOL(__regvault_swap);

void __regvault_swap_r(void *a, void *b, int size, const void *priv)
{
	__regvault_swap(a, b, size);
}
EXPORT_SYMBOL(__regvault_swap_r);

bool regvault_equal(const void *a, const void *b, size_t size)
{
	const unsigned long *x = a, *y = b;

	for (; size >= sizeof(long); size -= sizeof(long), x++, y++)
		if (*x != *y &&
		    decrypt_as_if_at(*x, x) != decrypt_as_if_at(*y, y))
			return false;
	return !memcmp(x, y, size);
}
EXPORT_SYMBOL(regvault_equal);

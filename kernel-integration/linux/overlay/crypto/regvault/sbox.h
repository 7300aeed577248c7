/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The AES S-box on sixteen bytes at once, with logic operations alone.
 *
 * The inverse is taken in GF(16)[y] / (y^2 + y + LAMBDA), with GF(16) as
 * GF(2)[x] / (x^4 + x + 1). There, 0x4c is a root of the AES polynomial, so its
 * powers give the change of basis.
 *
 * Everything is passed by value and has no index: an array could stay on the
 * stack, where only spills are encrypted.
 */
#ifndef _CRYPTO_REGVAULT_SBOX_H
#define _CRYPTO_REGVAULT_SBOX_H

#include <linux/types.h>
#include <linux/wordpart.h>

/* Four columns, each with its first row in the low byte. */
struct block {
	u32 c0, c1, c2, c3;
};

/* Sixteen elements of GF(16). Bit 4n of each plane belongs to element n. */
struct nibbles {
	u64 b0, b1, b2, b3;
};

struct bytes {
	struct nibbles low, high;
};

#define LAMBDA ((struct nibbles){ 0, ~0ULL, 0, ~0ULL })
#define AFFINE_CONSTANT 0x63636363

/* Linear maps of a byte. Byte n of each is the image of bit n. */
#define TO_TOWER 0xbc5ce3503a324c01
#define FROM_TOWER 0x3552a7420c5ce101
#define FROM_TOWER_THEN_AFFINE 0x710831f984b2b41f
#define UNDO_AFFINE_THEN_TO_TOWER 0xd0a0676d40d8de2a

#define LOW_NIBBLES 0x0f0f0f0f0f0f0f0f
#define PLANE_BITS 0x1111111111111111

static __always_inline struct nibbles add(struct nibbles a, struct nibbles b)
{
	return (struct nibbles){ a.b0 ^ b.b0, a.b1 ^ b.b1, a.b2 ^ b.b2,
				 a.b3 ^ b.b3 };
}

static __always_inline struct nibbles times_bit(struct nibbles a, u64 bit)
{
	return (struct nibbles){ a.b0 & bit, a.b1 & bit, a.b2 & bit,
				 a.b3 & bit };
}

static __always_inline struct nibbles times_x(struct nibbles a)
{
	return (struct nibbles){ a.b3, a.b0 ^ a.b3, a.b1, a.b2 };
}

static __always_inline struct nibbles times(struct nibbles a, struct nibbles b)
{
	struct nibbles product = times_bit(a, b.b3);

	product = add(times_x(product), times_bit(a, b.b2));
	product = add(times_x(product), times_bit(a, b.b1));
	return add(times_x(product), times_bit(a, b.b0));
}

static __always_inline struct nibbles square(struct nibbles a)
{
	return (struct nibbles){ a.b0 ^ a.b2, a.b2, a.b1 ^ a.b3, a.b3 };
}

/* a^14, as (a^3)^4 * a^2. */
static __always_inline struct nibbles invert_nibbles(struct nibbles a)
{
	return times(square(square(times(square(a), a))), square(a));
}

/* The conjugate, divided by the norm. */
static __always_inline struct bytes invert(struct bytes a)
{
	struct nibbles sum = add(a.low, a.high);
	struct nibbles divisor = invert_nibbles(
		add(times(square(a.high), LAMBDA), times(a.low, sum)));

	return (struct bytes){ times(sum, divisor), times(a.high, divisor) };
}

/* The sum of the planes that the low bit of each byte of @row selects. */
static __always_inline u64 select_planes(struct nibbles a, u32 row)
{
	return (row & 0x1 ? a.b0 : 0) ^ (row & 0x100 ? a.b1 : 0) ^
	       (row & 0x10000 ? a.b2 : 0) ^ (row & 0x1000000 ? a.b3 : 0);
}

static __always_inline u64 map_plane(struct bytes a, u64 row)
{
	return select_planes(a.low, row) ^ select_planes(a.high, row >> 32);
}

static __always_inline struct nibbles map_nibbles(struct bytes a, u64 rows)
{
	return (struct nibbles){ map_plane(a, rows), map_plane(a, rows >> 1),
				 map_plane(a, rows >> 2),
				 map_plane(a, rows >> 3) };
}

static __always_inline struct bytes map(struct bytes a, u64 matrix)
{
	return (struct bytes){ map_nibbles(a, matrix),
			       map_nibbles(a, matrix >> 4) };
}

/* The other bits of a plane are carried along, and dropped by join(). */
static __always_inline struct nibbles split(u64 even, u64 odd)
{
	u64 all = (even & LOW_NIBBLES) | (odd & LOW_NIBBLES) << 4;

	return (struct nibbles){ all, all >> 1, all >> 2, all >> 3 };
}

static __always_inline u64 join(struct nibbles a)
{
	return (a.b0 & PLANE_BITS) | (a.b1 & PLANE_BITS) << 1 |
	       (a.b2 & PLANE_BITS) << 2 | (a.b3 & PLANE_BITS) << 3;
}

static __always_inline struct block invert_between(u64 before, struct block s,
						   u64 after)
{
	u64 left = s.c0 | (u64)s.c1 << 32, right = s.c2 | (u64)s.c3 << 32;
	struct bytes a = { split(left, right), split(left >> 4, right >> 4) };
	u64 low, high;

	a = map(invert(map(a, before)), after);
	low = join(a.low);
	high = join(a.high);
	left = (low & LOW_NIBBLES) | (high & LOW_NIBBLES) << 4;
	right = (low >> 4 & LOW_NIBBLES) | (high & ~LOW_NIBBLES);
	return (struct block){ left, upper_32_bits(left), right,
			       upper_32_bits(right) };
}

static __always_inline struct block add_affine_constant(struct block s)
{
	return (struct block){ s.c0 ^ AFFINE_CONSTANT, s.c1 ^ AFFINE_CONSTANT,
			       s.c2 ^ AFFINE_CONSTANT, s.c3 ^ AFFINE_CONSTANT };
}

static __always_inline struct block sub_bytes(struct block s)
{
	return add_affine_constant(
		invert_between(TO_TOWER, s, FROM_TOWER_THEN_AFFINE));
}

static __always_inline struct block inverse_sub_bytes(struct block s)
{
	return invert_between(UNDO_AFFINE_THEN_TO_TOWER, add_affine_constant(s),
			      FROM_TOWER);
}

#endif /* _CRYPTO_REGVAULT_SBOX_H */

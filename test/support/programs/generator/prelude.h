/* SPDX-License-Identifier: MIT */
/* The start of every generated program. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HOST_REFERENCE
#define __rand__
#define __rand_unchecked__
#define __rand_movable__
#define __regvault_plain
#define __regvault_sensitive
#else
#include <regvault.h>
#endif

#define NOINLINE __attribute__((noinline))
#define INLINE inline __attribute__((always_inline))
#define ONCE(place) (*(volatile __typeof__(place) *)&(place))
#define ORDER __ATOMIC_SEQ_CST

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef u8 *cursor;
typedef u64 (*hook)(u64);
typedef enum { IDLE, BUSY, DONE, LOST } state;

static u8 pool[64];
static u64 checksum;
static jmp_buf recovery;

static NOINLINE u64 mix(u64 sum, u64 value) {
  sum = (sum ^ value) * 0x9e3779b97f4a7c15;
  return sum ^ (sum >> 29);
}

static NOINLINE void observe(u64 value) { checksum = mix(checksum, value); }

static u64 hook0(u64 x) { return x + 11; }
static u64 hook1(u64 x) { return x * 5; }
static NOINLINE u64 hook2(u64 x) { return mix(x, 2) + 1; }
u64 hook3(u64 x) { return ~x; }
static const hook hooks[] = {hook0, hook1, hook2, hook3, NULL};

static NOINLINE u64 call(hook function, u64 x) {
  return function ? function(x) : 7;
}

static NOINLINE u64 offset(cursor at) { return at ? (u64)(at - pool) : 99; }

static NOINLINE void swap_hooks(hook *left, hook *right) {
  hook held = *left;
  *left = *right;
  *right = held;
}

static NOINLINE void escape(void) { longjmp(recovery, 1); }

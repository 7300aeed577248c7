// Neither the stack, the heap nor static data holds a protected value in clear.
// RUN: %{run-hardened} %s
// RUN: %{run-hardened} %s -DCONTROL -fno-sanitize=regvault
// SPDX-License-Identifier: MIT
#include "../Inputs/expect.h"

typedef void (*fn)(void);
struct obj {
  fn cb;
  uint32_t pin __rand__;
};

static void target(void) {}
static volatile uint32_t half_of_pin = 0x2f6e3b59;
static struct obj in_data;

// The scan compares complements, so that it does not plant what it looks for.
static uint64_t not_target, not_return_address;

NOINLINE static void fill(struct obj *o) {
  o->cb = target;
  o->pin = 2 * half_of_pin;
}

NOINLINE static int holds(const void *from, const void *to, uint64_t complement,
                          uint64_t mask) {
  for (const char *at = from; at + 8 <= (const char *)to; at += 4) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    if ((word ^ complement) == mask ||
        (mask >> 32 == 0 && (uint32_t)(word ^ complement) == mask))
      return 1;
  }
  return 0;
}

NOINLINE static void scan(const void *from, const void *to) {
  EXPECT(holds(from, to, not_target, UINT64_MAX) == IS_CONTROL);
  EXPECT(holds(from, to, ~(2 * half_of_pin), UINT32_MAX) == IS_CONTROL);
}

NOINLINE static void scan_stack(const char *top) {
  const char *bottom = __builtin_frame_address(0);
  not_return_address = ~(uint64_t)__builtin_return_address(0);
  scan(bottom - 2048, top);
  EXPECT(holds(bottom - 16, top, not_return_address, UINT64_MAX) == IS_CONTROL);
}

NOINLINE static void use(const char *top, const struct obj *in_heap) {
  struct obj in_stack = *in_heap;
  OPAQUE(&in_stack)->cb();
  scan_stack(top);
  opaque(&in_stack);
}

int main(void) {
  not_target = ~(uint64_t)target;
  struct obj *in_heap = malloc(2 * sizeof *in_heap);
  fill(in_heap);
  in_data = *in_heap;
  scan(in_heap, in_heap + 2);
  scan(OPAQUE(&in_data), &in_data + 1);
  use(__builtin_frame_address(0), in_heap);
  opaque(in_heap);
}

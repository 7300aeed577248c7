// SPDX-License-Identifier: MIT
// Each way for a secret to reach memory or the caller is an error at its line.
//
// RUN: %{refuses}
// REDEFINE: %{arch} = aarch64
// RUN: %{refuses}
// REDEFINE: %{arch} = riscv64
// RUN: %{refuses}

#include <xom/stub.h>

XOM_STUB(8) void stored(uint64_t *out, uint64_t salt) {
  // CHECK: leaks.c:[[@LINE+1]]:{{.*}} error: a secret is stored
  *out = xom_secret64(0) * salt;
}

XOM_STUB(8) uint64_t returned(uint64_t salt) {
  // CHECK: leaks.c:[[@LINE+1]]:{{.*}} error: a secret is returned
  return xom_secret64(0) + salt;
}

XOM_STUB(0) void classified(uint64_t *out, const uint64_t *in) {
  // CHECK: leaks.c:[[@LINE+1]]:{{.*}} error: a secret is stored
  *out = xom_classify(*in) + 1;
}

XOM_STUB(8) void only_the_copy_is_public(uint64_t *out, uint64_t *other) {
  uint64_t secret = xom_secret64(0);
  *out = xom_declassify(secret);
  // CHECK: leaks.c:[[@LINE+1]]:{{.*}} error: a secret is stored
  *other = xom_pin(secret);
}

XOM_STUB(8) void on_the_second_turn(volatile uint64_t *out, size_t count) {
  for (uint64_t state = 0; count--; state = state * 3 + xom_secret64(0))
    // CHECK: leaks.c:[[@LINE+1]]:{{.*}} error: a secret is stored
    *out = state;
}

XOM_STUB(8) void one_bit(uint8_t *out, uint64_t guess) {
  // CHECK: leaks.c:[[@LINE+1]]:{{.*}} error: a secret is stored
  *out = xom_secret64(0) < guess;
}

XOM_STUB(8) void local(void) {
  // CHECK: leaks.c:[[@LINE+1]]:{{.*}} error: a secret would be kept on the stack
  __attribute__((unused)) volatile uint64_t copy = xom_secret64(0);
}

// CHECK: leaks.c:[[@LINE+1]]:{{.*}} error: a secret is stored
static void put(uint32_t *out, uint32_t value) { *out = value; }
// CHECK-NEXT: leaks.c:[[@LINE+1]]:{{.*}} note: inlined from here
XOM_STUB(4) void through_a_helper(uint32_t *out) { put(out, xom_secret32(0)); }

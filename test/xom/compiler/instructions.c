// SPDX-License-Identifier: MIT
// Instructions of one architecture that would give a secret away.
//
// REDEFINE: %{features} = --features=avx512f,bmi2
// RUN: %{refuses} --check-prefix=X86
// REDEFINE: %{arch} = aarch64
// REDEFINE: %{features} =
// RUN: %{refuses} --check-prefix=ARM
// REDEFINE: %{arch} = riscv64
// REDEFINE: %{features} = --features=v
// RUN: %{refuses} --check-prefix=RISCV

#include "Inputs/routine.h"

#define SECRET ((u32x4)xom_secret128(0))

#ifdef __x86_64__
XOM_STUB(8) uint64_t deposit(uint64_t bits) {
  // X86: instructions.c:[[@LINE+1]]:{{.*}} error: the time that this takes
  return xom_declassify(__builtin_ia32_pdep_di(bits, xom_secret64(0)));
}

typedef int i32x4 __attribute__((vector_size(16)));
XOM_STUB(4) void masked_load(void *out, const i32x4 *in) {
  // X86: instructions.c:[[@LINE+1]]:{{.*}} error: an address depends on a secret
  publish(out, (xom_u64x2)__builtin_ia32_loaddqusi128_mask(in, (i32x4){0},
                                                           xom_secret32(0)));
}

XOM_STUB(16) void gather(void *out, const int *in) {
  i32x4 zero = {0};
  // X86: instructions.c:[[@LINE+1]]:{{.*}} error: an address depends on a secret
  publish(out, (xom_u64x2)__builtin_ia32_gatherd_d(zero, in, (i32x4)SECRET,
                                                   ~zero, 4));
}

XOM_STUB(0) void pool(long double *out, const long double *in) {
  // X86: instructions.c:[[@LINE+1]]:{{.*}} error: this needs a constant pool
  *out = *in * 3.14159L;
}
#else
XOM_STUB(16) void saturate(void *out, const u32x4 *in) {
  // ARM: instructions.c:[[@LINE+2]]:{{.*}} error: saturating arithmetic would leave a secret
  // RISCV: instructions.c:[[@LINE+1]]:{{.*}} error: saturating arithmetic would leave a secret
  publish(out, (xom_u64x2)__builtin_elementwise_add_sat(*in, SECRET));
}
#endif

#ifdef __riscv
XOM_STUB(4) uint32_t secret_lane(const u32x4 *in) {
  u32x4 lanes = xom_pin_vector(*in);
  // RISCV: instructions.c:[[@LINE+1]]:{{.*}} error: the time that this takes
  return xom_declassify(lanes[xom_secret32(0) & 3]);
}

XOM_STUB(8) void float_register(void) {
  // RISCV: instructions.c:[[@LINE+1]]:{{.*}} error: a secret would enter a floating-point register
  __asm__ volatile("" : : "f"(__builtin_bit_cast(double, xom_secret64(0))));
}
#else
XOM_STUB(8) uint64_t floating(const double *in) {
  // X86: instructions.c:[[@LINE+2]]:{{.*}} error: the time that this takes
  // ARM: instructions.c:[[@LINE+1]]:{{.*}} error: the time that this takes
  double product = __builtin_bit_cast(double, xom_secret64(0)) * *in;
  return xom_declassify(__builtin_bit_cast(uint64_t, product));
}
#endif

XOM_STUB(4) void prefetch(const char *table) {
  // X86: instructions.c:[[@LINE+2]]:{{.*}} error: {{.*}}secret
  // ARM: instructions.c:[[@LINE+1]]:{{.*}} error: {{.*}}secret
  __builtin_prefetch(table + xom_secret32(0));
}

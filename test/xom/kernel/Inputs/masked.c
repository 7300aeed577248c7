// SPDX-License-Identifier: MIT
// A stub whose key stays in registers while it reads and writes memory.

#include <xom/stub.h>

XOM_STUB(16) void masked(const uint64_t *in, uint64_t *out, uint64_t count) {
  uint64_t sum = xom_secret64(0), factor = xom_secret64(8);
  for (uint64_t i = 0; i < count; i++) {
    uint64_t word = in[i] + sum;
#ifdef __riscv
    word *= factor;
#else
    // From a vector register, so that clearing those is tested too.
    word *= xom_pin_vector(((xom_u64x2){factor, factor}))[0];
#endif
    out[i] = xom_declassify(word);
  }
}

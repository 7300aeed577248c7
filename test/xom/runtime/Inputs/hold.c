// SPDX-License-Identifier: MIT
// A stub that keeps its key in registers for as long as it is told to.

#include <xom/stub.h>

XOM_STUB(32) uint64_t hold(uint64_t rounds) {
  uint64_t a = xom_secret64(0), b = xom_secret64(8);
#ifdef __riscv
  uint64_t c = xom_secret64(16), d = xom_secret64(24);
  do
    a = xom_pin(a), b = xom_pin(b), c = xom_pin(c), d = xom_pin(d);
  while (rounds-- != 0);
  return xom_declassify(a + b + c + d);
#else
  xom_u64x2 rest = xom_secret128(16);
  do
    a = xom_pin(a), b = xom_pin(b), rest = xom_pin_vector(rest);
  while (rounds-- != 0);
  return xom_declassify(a + b + rest[0] + rest[1]);
#endif
}

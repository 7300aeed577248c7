// SPDX-License-Identifier: MIT
// One comparison of the whole hash. A register clear abandons the call, and the
// zero that it leaves as the result is JOB_REJECTED in any case.

#include "../tag.h"
#include "job.h"

XOM_STUB(sizeof(struct padded_hash))
uint64_t xom_password(const uint8_t *candidate) {
  uint64_t difference = 0;
#pragma unroll
  for (size_t i = 0; i < sizeof(struct padded_hash); i += 8)
    difference =
        xom_pin(difference | (xom_secret64_here(i) ^ load64(candidate + i)));
  return done_unless(difference);
}

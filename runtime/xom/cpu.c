// SPDX-License-Identifier: MIT

#include "arch.h"

#include <stdatomic.h>

uint64_t xom_cpu_features(void) {
  static const uint64_t detected = (uint64_t)1 << 63;
  static _Atomic uint64_t cache;
  uint64_t features = atomic_load_explicit(&cache, memory_order_relaxed);
  if (!features) {
    features = xom_detect_features() | detected;
    atomic_store_explicit(&cache, features, memory_order_relaxed);
  }
  return features & ~detected;
}

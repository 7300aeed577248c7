// SPDX-License-Identifier: MIT

#include "error.h"
#include "guard.h"
#include "options.h"
#include "region.h"
#include "staging.h"

#include <unistd.h>

atomic_uint xom_options;

enum xom_status xom_init(unsigned options) {
  if (options & ~(XOM_ALLOW_UNENFORCED | XOM_ALLOW_SWAP | XOM_BLOCK_SIGNALS))
    return xom_fail(XOM_ERR_ARGUMENT, "unknown options %#x", options);
  atomic_store(&xom_options, options);
  xom_reset_thread();

  xom_lock();
  struct xom_staging *staging;
  struct xom_region trial;
  enum xom_status status = xom_find_staging(&staging);
  if (!status && !(status = xom_region_open(&trial, getpagesize())))
    xom_region_close(&trial);
  xom_unlock();
  return status;
}

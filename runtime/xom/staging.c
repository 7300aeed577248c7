// SPDX-License-Identifier: MIT

#include "staging.h"
#include "enforcement.h"
#include "error.h"
#include "options.h"
#include "pool.h"
#include "region.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int cancel_state, saved_errno;
static struct xom_staging *staging;
static bool staging_locked, lock_tried, handlers_missing;

bool xom_lock(void) {
  pthread_mutex_lock(&mutex);
  saved_errno = errno;
  // pwrite, open and close are cancellation points.
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  return !staging || staging->ours;
}

void xom_unlock(void) {
  int state = cancel_state;
  errno = saved_errno;
  pthread_mutex_unlock(&mutex);
  pthread_setcancelstate(state, NULL);
}

static bool forking_pool;

static void before_fork(void) {
  forking_pool = xom_lock() && staging;
  if (forking_pool)
    xom_pool_before_fork();
}

static void after_fork(bool in_child) {
  // A failed fork() has its own errno to report.
  saved_errno = errno;
  if (forking_pool) {
    staging->ours = true;
    if (in_child)
      staging_locked = lock_tried = false;
    xom_pool_after_fork(in_child);
  }
  xom_unlock();
}

static void in_parent(void) { after_fork(false); }
static void in_child(void) { after_fork(true); }

// Before any thread can hold the lock. The priority puts the child's handler
// ahead of the program's own, which may make stubs.
__attribute__((constructor(101))) static void watch_forks(void) {
  handlers_missing = pthread_atfork(before_fork, in_parent, in_child) != 0;
}

static enum xom_status map_staging(void) {
  if (handlers_missing)
    return xom_fail(XOM_ERR_NO_MEMORY, "pthread_atfork failed");
  void *pages = mmap(NULL, sizeof *staging, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return xom_fail_call("mmap");
  if (madvise(pages, sizeof *staging, MADV_DONTDUMP) != 0 ||
      madvise(pages, sizeof *staging, MADV_WIPEONFORK) != 0) {
    enum xom_status status = xom_fail_call("madvise");
    munmap(pages, sizeof *staging);
    return status;
  }
  staging = pages;
  staging->ours = true;
  return XOM_OK;
}

enum xom_status xom_find_staging(struct xom_staging **found) {
  enum xom_status status;
  if ((status = xom_check_exec_policy()) ||
      (!staging && (status = map_staging())))
    return status;
  if (!staging->ours)
    return xom_fail(XOM_ERR_SYSTEM,
                    "this process was cloned without fork() and its handlers");
  // Where swap is allowed, one try is enough.
  if (!staging_locked && !(lock_tried && xom_option(XOM_ALLOW_SWAP)) &&
      (status = xom_lock_pages(staging, sizeof *staging, &staging_locked)))
    return status;
  lock_tried = true;
  *found = staging;
  return XOM_OK;
}

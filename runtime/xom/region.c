// SPDX-License-Identifier: MIT

#include "region.h"
#include "arch.h"
#include "device.h"
#include "enforcement.h"
#include "error.h"
#include "options.h"
#include "window.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum xom_status xom_lock_pages(void *pages, size_t size, bool *locked) {
  // Sanitizers turn the C library's mlock into nothing.
  *locked = syscall(SYS_mlock, pages, size) == 0;
  if (*locked || xom_option(XOM_ALLOW_SWAP))
    return XOM_OK;
  struct rlimit limit = {0};
  getrlimit(RLIMIT_MEMLOCK, &limit);
  return xom_fail(XOM_ERR_LOCK_LIMIT,
                  "RLIMIT_MEMLOCK is %llu KiB; raise it (ulimit -l, "
                  "LimitMEMLOCK), or pass XOM_ALLOW_SWAP",
                  (unsigned long long)limit.rlim_cur >> 10);
}

static enum xom_status write_all(const struct xom_region *region, size_t offset,
                                 const char *bytes, size_t size) {
  if (region->window) {
    xom_window_write(region->window + offset, bytes, size);
    return XOM_OK;
  }
  while (size != 0) {
    ssize_t done = pwrite(region->writer.number, bytes, size, offset);
    if (done < 0 && errno == EINTR)
      continue;
    if (done <= 0)
      return xom_fail_call("pwrite");
    bytes += done, offset += done, size -= done;
  }
  return XOM_OK;
}

static enum xom_status write_traps(const struct xom_region *region,
                                   size_t offset, size_t size) {
  static _Alignas(64) char traps[16 << 10];
  if (traps[0] != (char)xom_machine.trap_byte)
    memset(traps, xom_machine.trap_byte, sizeof traps);
  enum xom_status status = XOM_OK;
  for (size_t done = 0; done < size && !status; done += sizeof traps)
    status = write_all(region, offset + done, traps,
                       size - done < sizeof traps ? size - done : sizeof traps);
  return status;
}

static enum xom_status fail_to_reopen(void) {
  return xom_fail_call("cannot reopen a memory file in /proc/thread-self/fd");
}

static enum xom_status map_code(struct xom_region *region, int file) {
  void *base = mmap(NULL, region->size, PROT_READ, MAP_SHARED, file, 0);
  if (base == MAP_FAILED)
    return xom_fail_call("mmap");
  region->base = base;
  return XOM_OK;
}

static enum xom_status map_with_writer(struct xom_region *region, int file) {
  if (!xom_descriptor_adopt(&region->writer, xom_reopen(file, O_WRONLY)))
    return fail_to_reopen();
  int reader = xom_reopen(file, O_RDONLY);
  if (reader < 0)
    return fail_to_reopen();
  enum xom_status status = map_code(region, reader);
  close(reader);
  return status;
}

// The code's own mapping can never be made writable: it comes after a seal, or
// through a read-only descriptor.
static enum xom_status map_file(struct xom_region *region, int file) {
  // Passing the limit would raise SIGXFSZ.
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < region->size)
    return xom_fail(XOM_ERR_SYSTEM, "RLIMIT_FSIZE is under %zu bytes",
                    region->size);
  if (ftruncate(file, region->size) != 0)
    return xom_fail_call("ftruncate");
  region->window = xom_window_map(file, region->size);
  if (fcntl(file, F_ADD_SEALS,
            F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL |
                (region->window ? F_SEAL_FUTURE_WRITE : 0)) != 0)
    return xom_fail_call("cannot seal a memory file");
  enum xom_status status =
      region->window ? map_code(region, file) : map_with_writer(region, file);
  // With no permissions, the file cannot be opened again through /proc.
  if (!status && fchmod(file, 0) != 0)
    return xom_fail_call("fchmod");
  return status;
}

static enum xom_status open_file(struct xom_region *region) {
  int file = memfd_create("xom", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (file < 0)
    return xom_fail_call("memfd_create");
  enum xom_status status = map_file(region, file);
  close(file);
  // Locking needs the pages readable, and past the limit it fails before any
  // work is done on them.
  if (status ||
      (status = xom_lock_pages(region->base, region->size, &region->locked)))
    return status;
  return write_traps(region, 0, region->size);
}

static enum xom_status open_device(struct xom_region *region) {
  region->in_device = region->locked = true;
  return xom_device_map(&region->writer, region->size, &region->base);
}

// The device's pages need only part of this. The rest is their test, and gives
// a policy against new code its chance to refuse.
static enum xom_status protect(struct xom_region *region) {
  // A child that fork()'s handlers did not see must have no stubs, rather than
  // ones that its parent goes on to replace.
  if (madvise(region->base, region->size, MADV_DONTDUMP) != 0 ||
      madvise(region->base, region->size, MADV_DONTFORK) != 0)
    return xom_fail_call("madvise");
  enum xom_status status =
      xom_make_execute_only(region->base, region->size, &region->readable);
  return status ? status : xom_check_enforced(region->readable);
}

enum xom_status xom_region_open(struct xom_region *region, size_t size) {
  *region = (struct xom_region){.size = size};
  enum xom_enforcement device;
  enum xom_status status;
  if ((status = xom_find_device(&device)) ||
      (status = device ? open_device(region) : open_file(region)) ||
      (status = protect(region)))
    xom_region_close(region);
  return status;
}

static bool has_writer(const struct xom_region *region) {
  return region->window || region->writer.number != 0;
}

static void stop_writing(struct xom_region *region) {
  if (region->window)
    munmap(region->window, region->size);
  region->window = NULL;
  xom_descriptor_close(&region->writer);
  xom_descriptor_close(&region->borrowers);
}

static void end_loan(struct xom_region *region) {
  if (region->loan)
    munmap(region->loan, 1);
  region->loan = NULL;
}

void xom_region_close(struct xom_region *region) {
  if (region->base)
    munmap(region->base, region->size);
  stop_writing(region);
  end_loan(region);
}

bool xom_region_claim(struct xom_region *region) {
  if (region->borrowers.number != 0) {
    struct flock lock = {.l_type = F_WRLCK};
    if (!xom_descriptor_is_ours(&region->borrowers) ||
        fcntl(region->borrowers.number, F_OFD_GETLK, &lock) != 0)
      stop_writing(region);
    else if (lock.l_type != F_UNLCK)
      return false;
    xom_descriptor_close(&region->borrowers);
  }
  if (region->window || xom_descriptor_is_ours(&region->writer))
    return true;
  region->writer.number = 0;
  return false;
}

enum xom_status xom_region_write(struct xom_region *region, size_t offset,
                                 const void *code, size_t size) {
  enum xom_status status = write_all(region, offset, code, size);
  if (status || region->in_device)
    return status;
  return xom_sync_code(region->base + offset, size, region->readable);
}

enum xom_status xom_region_wipe(struct xom_region *region, size_t offset,
                                size_t size) {
  if (region->in_device)
    return xom_device_wipe(&region->writer, offset, size);
  enum xom_status status = write_traps(region, offset, size);
  return status ? status
                : xom_sync_code(region->base + offset, size, region->readable);
}

static bool start_loan(struct xom_region *region) {
  if (region->borrowers.number == 0
          ? !xom_descriptor_adopt(&region->borrowers,
                                  memfd_create("xom-borrowers", MFD_CLOEXEC))
          : !xom_descriptor_is_ours(&region->borrowers))
    return false;
  int file = xom_reopen(region->borrowers.number, O_RDONLY);
  if (file < 0)
    return false;
  void *loan = MAP_FAILED;
  if (fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0)
    loan = mmap(NULL, 1, PROT_NONE, MAP_SHARED, file, 0);
  close(file);
  region->loan = loan == MAP_FAILED ? NULL : loan;
  return region->loan;
}

void xom_region_before_fork(struct xom_region *region, bool lend) {
  madvise(region->base, region->size, MADV_DOFORK);
  // With no way to tell when the child is done, it never is.
  if (lend && has_writer(region) && !start_loan(region))
    stop_writing(region);
}

void xom_region_after_fork(struct xom_region *region, bool in_child) {
  madvise(region->base, region->size, MADV_DONTFORK);
  if (in_child) {
    // A worker that drops its privileges must not write its parent's code.
    region->window = NULL;
    stop_writing(region);
    // Locks are not inherited. If this fails, the parent's still holds.
    mlock2(region->base, region->size, MLOCK_ONFAULT);
  } else if (has_writer(region)) {
    end_loan(region);
  }
}

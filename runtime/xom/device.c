// SPDX-License-Identifier: MIT

#include "device.h"
#include "error.h"
#include "pool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xom/driver.h>

#define PATH "/dev/" XOM_DEVICE_NAME

enum { NOT_LOOKED = -1, UNUSABLE = -2 };
// One of those, or an enum xom_enforcement.
static atomic_int found = NOT_LOOKED;

static int open_device(void) {
  return open(PATH, O_RDWR | O_CLOEXEC | O_NOCTTY);
}

static enum xom_status identify(int device) {
  struct xom_info info;
  if (ioctl(device, XOM_GET_INFO, &info) != 0)
    return xom_fail_call(PATH " does not answer as the driver does");
  if (info.version != XOM_DRIVER_VERSION)
    return xom_fail(XOM_ERR_SYSTEM, PATH " has version %u, and libxom needs %u",
                    info.version, XOM_DRIVER_VERSION);
  if (info.unit != (info.by_hypervisor ? XOM_PAGE : XOM_SLOT_UNIT))
    return xom_fail(XOM_ERR_SYSTEM, PATH " has units of %u bytes", info.unit);
  found = info.by_hypervisor ? XOM_HYPERVISOR : XOM_KERNEL_DRIVER;
  return XOM_OK;
}

static enum xom_status look(void) {
  // Unlike open, this needs no free descriptor.
  bool absent = access(PATH, F_OK) != 0;
  atomic_compare_exchange_strong(&found, &(int){NOT_LOOKED},
                                 absent ? XOM_UNENFORCED : UNUSABLE);
  if (found != UNUSABLE)
    return XOM_OK;
  int device = open_device();
  if (device < 0)
    return xom_fail_call("cannot open " PATH);
  enum xom_status status = identify(device);
  close(device);
  return status;
}

enum xom_status xom_find_device(enum xom_enforcement *kind) {
  enum xom_status status = found < 0 ? look() : XOM_OK;
  *kind = status ? XOM_UNENFORCED : (enum xom_enforcement)found;
  return status;
}

enum xom_status xom_device_map(struct xom_descriptor *writer, size_t size,
                               char **base) {
  if (!xom_descriptor_adopt(writer, open_device()))
    return xom_fail_call("cannot open " PATH);
  void *pages = mmap(NULL, size, PROT_EXEC, MAP_SHARED, writer->number, 0);
  if (pages == MAP_FAILED && errno == EAGAIN)
    return xom_fail(XOM_ERR_LOCK_LIMIT, "this user's pages in " PATH
                                        " have reached RLIMIT_MEMLOCK; "
                                        "raise it (ulimit -l, LimitMEMLOCK)");
  if (pages == MAP_FAILED)
    return xom_fail_call("cannot map " PATH);
  *base = pages;
  return XOM_OK;
}

enum xom_status xom_device_wipe(const struct xom_descriptor *writer,
                                size_t offset, size_t size) {
  if (ioctl(writer->number, XOM_WIPE, &(struct xom_range){offset, size}) != 0)
    return xom_fail_call("XOM_WIPE");
  return XOM_OK;
}

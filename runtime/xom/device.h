// SPDX-License-Identifier: MIT
// The kernel's /dev/xom. A process looks for it once, and keeps to the answer:
// having seen the device, it never settles for less.

#ifndef XOM_DEVICE_H
#define XOM_DEVICE_H

#include "descriptor.h"

#include <xom.h>

// Gives XOM_KERNEL_DRIVER, XOM_HYPERVISOR, or XOM_UNENFORCED for no device.
enum xom_status xom_find_device(enum xom_enforcement *kind);

// Makes a region of zeros, which pwrite on `writer` fills.
enum xom_status xom_device_map(struct xom_descriptor *writer, size_t size,
                               char **base);
enum xom_status xom_device_wipe(const struct xom_descriptor *writer,
                                size_t offset, size_t size);

#endif

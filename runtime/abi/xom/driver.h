/* SPDX-License-Identifier: MIT */
/*
 * /dev/xom, and the call by which a guest hands its pages to KVM.
 *
 * Each open file is one region. Its first mmap, shared and with PROT_EXEC
 * alone, sets the size. Only the address space that made that mapping can
 * change the region: pwrite fills units that are empty, and XOM_WIPE empties
 * them. An empty unit holds zeros, which trap.
 */
#ifndef XOM_DRIVER_H
#define XOM_DRIVER_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define XOM_DEVICE_NAME "xom"
#define XOM_DRIVER_VERSION 1
#define XOM_LARGEST_REGION (64 << 20)

struct xom_info {
  __u32 version;
  /* Writes and wipes start at a multiple of this many bytes. */
  __u32 unit;
  /* If set, a unit is a page, and can be entered only at its first byte. */
  __u32 by_hypervisor;
};

struct xom_range {
  __u64 offset, size;
};

#define XOM_GET_INFO _IOR('x', 0x40, struct xom_info)
#define XOM_WIPE _IOW('x', 0x41, struct xom_range)

/* The SBI extension that is KVM's own: its implementation ID is 3. */
#define XOM_SBI_EXTENSION 0x0a000003
/* a0: a page of guest RAM. KVM takes its contents, until the guest writes it.
 */
#define XOM_SBI_LOCK 0

#endif

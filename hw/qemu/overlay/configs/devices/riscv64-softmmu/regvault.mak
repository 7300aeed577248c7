# SPDX-License-Identifier: GPL-2.0-or-later
# Only the virt board and a few virtio devices, which keeps the build short.

CONFIG_RISCV_VIRT=y
CONFIG_VIRTIO_BLK=y
CONFIG_VIRTIO_PCI=y
CONFIG_VIRTIO_RNG=y
CONFIG_VIRTIO_SERIAL=y

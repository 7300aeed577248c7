# SPDX-License-Identifier: GPL-2.0-only

obj-y			+= clear.o device.o
obj-$(CONFIG_ARM64)	+= arm64.o
obj-$(CONFIG_RISCV)	+= riscv.o

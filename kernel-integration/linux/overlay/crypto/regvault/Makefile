# SPDX-License-Identifier: GPL-2.0-only

ccflags-remove-y += $(CC_FLAGS_FTRACE)

obj-y += aes.o lookup.o

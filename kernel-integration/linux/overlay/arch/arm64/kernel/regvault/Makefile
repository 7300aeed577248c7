# SPDX-License-Identifier: GPL-2.0-only

obj-$(CONFIG_REGVAULT)		+= keys.o switch.o traps.o
obj-$(CONFIG_REGVAULT_CONTEXT)	+= trap_frame.o ptrace.o
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest_helpers.o

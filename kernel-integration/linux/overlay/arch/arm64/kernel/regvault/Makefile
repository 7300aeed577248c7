# SPDX-License-Identifier: GPL-2.0-only

obj-$(CONFIG_REGVAULT)		+= keys.o switch.o traps.o
obj-$(CONFIG_REGVAULT_CONTEXT)	+= trap_frame.o
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest_helpers.o
ifdef CONFIG_CPU_PM
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest_suspend.o
endif

# SPDX-License-Identifier: GPL-2.0-only

obj-$(CONFIG_REGVAULT)		+= report.o
obj-$(CONFIG_REGVAULT_SLOTS)	+= slots.o
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest.o selftest_data.o

# What each architecture's hooks and assembly routines share.
obj-$(CONFIG_REGVAULT)		+= thread.o traps.o unwind.o
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest_control.o selftest_context.o

# SPDX-License-Identifier: GPL-2.0-only

obj-$(CONFIG_REGVAULT)		+= report.o
obj-$(CONFIG_REGVAULT_SLOTS)	+= slots.o
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest.o selftest_data.o

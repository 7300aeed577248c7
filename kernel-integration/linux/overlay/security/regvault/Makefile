# SPDX-License-Identifier: GPL-2.0-only

obj-$(CONFIG_REGVAULT)		+= report.o
obj-$(CONFIG_REGVAULT_SLOTS)	+= slots.o
obj-$(CONFIG_REGVAULT_FNPTR)	+= moves.o
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest.o selftest_data.o
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest_calls.o selftest_spill.o

# What each architecture's hooks and assembly routines share.
obj-$(CONFIG_REGVAULT)		+= thread.o traps.o unwind.o
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest_control.o selftest_context.o
obj-$(CONFIG_REGVAULT_CONTEXT)	+= view.o

# Tracers.
ifdef CONFIG_KPROBES
obj-$(CONFIG_REGVAULT)		+= kprobes.o
endif
ifdef CONFIG_FUNCTION_GRAPH_TRACER
obj-$(CONFIG_REGVAULT_RETURN)	+= graph.o
endif
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest_trace.o selftest_bpf.o

ifeq ($(CONFIG_CRYPTO_AES),y)
obj-$(CONFIG_REGVAULT_SELFTEST)	+= selftest_aes.o
KASAN_SANITIZE_selftest_aes.o	:= n
endif

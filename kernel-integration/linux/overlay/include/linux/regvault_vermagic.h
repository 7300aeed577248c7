/* SPDX-License-Identifier: GPL-2.0-only */
/* Each option changes a layout or a convention that a module must share. */
#ifndef _LINUX_REGVAULT_VERMAGIC_H
#define _LINUX_REGVAULT_VERMAGIC_H

#ifdef CONFIG_REGVAULT_RETURN
#define REGVAULT_MODE_RETURN "+return"
#else
#define REGVAULT_MODE_RETURN ""
#endif

#ifdef CONFIG_REGVAULT_FNPTR
#define REGVAULT_MODE_FNPTR "+fnptr"
#else
#define REGVAULT_MODE_FNPTR ""
#endif

#ifdef CONFIG_REGVAULT_DATA
#define REGVAULT_MODE_DATA "+data"
#else
#define REGVAULT_MODE_DATA ""
#endif

#ifdef CONFIG_REGVAULT_CONTEXT
#define REGVAULT_MODE_CONTEXT "+context"
#else
#define REGVAULT_MODE_CONTEXT ""
#endif

#ifdef CONFIG_REGVAULT_SPILL
#define REGVAULT_MODE_SPILL "+spill"
#else
#define REGVAULT_MODE_SPILL ""
#endif

#define REGVAULT_MODE                                                          \
	"regvault" REGVAULT_MODE_RETURN REGVAULT_MODE_FNPTR REGVAULT_MODE_DATA \
		REGVAULT_MODE_CONTEXT REGVAULT_MODE_SPILL

#ifdef CONFIG_REGVAULT
#define MODULE_VERMAGIC_REGVAULT REGVAULT_MODE " "
#else
#define MODULE_VERMAGIC_REGVAULT ""
#endif

#endif /* _LINUX_REGVAULT_VERMAGIC_H */

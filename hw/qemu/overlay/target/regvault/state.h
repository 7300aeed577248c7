/*
 * RegVault support that RISC-V and AArch64 share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_REGVAULT_STATE_H
#define TARGET_REGVAULT_STATE_H

#include "engine.h"

/* Lets a translator hand an operation to a helper as one TCG constant. */
typedef union RegVaultDescriptor {
    struct regvault_operation operation;
    uint32_t bits;
} RegVaultDescriptor;

#ifdef CONFIG_USER_ONLY
/* Does what the kernel does at exec: fills the user bank with fresh keys. */
void regvault_draw_user_keys(struct regvault_engine *engine);
#else
extern const VMStateDescription vmstate_regvault_engine;
#endif

#endif

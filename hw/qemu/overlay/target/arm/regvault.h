/*
 * AArch64 RegVault extension: what the rest of the CPU model calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ARM_REGVAULT_H
#define ARM_REGVAULT_H

#include "cpu.h"

static inline bool arm_has_regvault(const ARMCPU *cpu)
{
    return (cpu->id_aa64afr0 & REGVAULT_AARCH64_AFR0_MASK) ==
           REGVAULT_AARCH64_AFR0_PRESENT;
}

void arm_regvault_add_property(Object *obj);

#if defined(TARGET_AARCH64) && defined(CONFIG_TCG) && !defined(CONFIG_USER_ONLY)
#define ARM_REGVAULT_SYSTEM

void arm_regvault_define_registers(ARMCPU *cpu);

/* Stands in for EL3 firmware on a CPU that starts without running any. */
void arm_regvault_load_platform_key(ARMCPU *cpu);

extern const VMStateDescription vmstate_arm_regvault;
#else
static inline void arm_regvault_define_registers(ARMCPU *cpu) { }
static inline void arm_regvault_load_platform_key(ARMCPU *cpu) { }
#endif

#endif

/*
 * RISC-V RegVault extension: what the rest of the CPU model calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef RISCV_REGVAULT_H
#define RISCV_REGVAULT_H

#include "cpu.h"

/* Checks the configuration and installs the CSRs. */
bool riscv_regvault_realize(RISCVCPU *cpu, Error **errp);

/* The medeleg bits that the extension makes writable. */
static inline uint64_t riscv_regvault_delegable(CPURISCVState *env)
{
    return riscv_cpu_cfg(env)->ext_xregvault ?
           BIT_ULL(RISCV_EXCP_REGVAULT_INTEGRITY) : 0;
}

#ifndef CONFIG_USER_ONLY
extern const VMStateDescription vmstate_riscv_regvault;
#endif

#endif

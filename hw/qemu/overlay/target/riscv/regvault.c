/*
 * RISC-V RegVault extension: privilege rules around the engine
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "migration/vmstate.h"
#include "target/regvault/registers.h"
#include "regvault.h"

target_ulong helper_regvault(CPURISCVState *env, target_ulong data,
                             target_ulong tweak, uint32_t descriptor)
{
    RegVaultDescriptor request = { .bits = descriptor };
    enum regvault_bank bank = env->priv == PRV_U ? REGVAULT_BANK_USER
                                                 : REGVAULT_BANK_KERNEL;
    uint64_t value = data;

#ifndef CONFIG_USER_ONLY
    /* The keys are the host's, so a guest must not be able to use them. */
    if (env->virt_enabled) {
        riscv_raise_exception(env, RISCV_EXCP_VIRT_INSTRUCTION_FAULT, GETPC());
    }
#endif

    switch (regvault_execute(&env->regvault, bank, request.operation,
                             tweak, &value)) {
    case REGVAULT_DONE:
        return value;
    case REGVAULT_INTEGRITY_FAILURE:
        riscv_raise_exception(env, RISCV_EXCP_REGVAULT_INTEGRITY, GETPC());
    default:
        riscv_raise_exception(env, RISCV_EXCP_ILLEGAL_INST, GETPC());
    }
}

#ifndef CONFIG_USER_ONLY

static const struct regvault_register *registers_by_csr[CSR_TABLE_SIZE];

/* The caller goes on to compare the privilege level with the CSR's number. */
static RISCVException csr_predicate(CPURISCVState *env, int csrno)
{
    if (!riscv_cpu_cfg(env)->ext_xregvault) {
        return RISCV_EXCP_ILLEGAL_INST;
    }
    if (env->virt_enabled && !env->debugger &&
        !registers_by_csr[csrno]->firmware_only) {
        return RISCV_EXCP_VIRT_INSTRUCTION_FAULT;
    }
    return RISCV_EXCP_NONE;
}

/*
 * ret_value is NULL only for a whole write with rd = x0. Every other form
 * counts as a read: setting or clearing one bit of a key, and watching whether
 * ciphertext changes, would reveal that bit.
 */
static RISCVException csr_access(CPURISCVState *env, int csrno,
                                 target_ulong *ret_value,
                                 target_ulong new_value,
                                 target_ulong write_mask)
{
    const struct regvault_register *reg = registers_by_csr[csrno];
    bool firmware = env->priv == PRV_M || env->debugger;
    uint64_t old_value = 0;

    if (ret_value) {
        if (!regvault_register_readable(reg, firmware)) {
            return RISCV_EXCP_ILLEGAL_INST;
        }
        old_value = regvault_read_register(&env->regvault, reg);
        *ret_value = old_value;
    }
    if (write_mask) {
        new_value = (old_value & ~write_mask) | (new_value & write_mask);
        regvault_write_register(&env->regvault, reg, new_value, firmware);
    }
    return RISCV_EXCP_NONE;
}

static void install_csrs(void)
{
    const struct regvault_register *reg;

    for (reg = regvault_riscv_registers; reg->name; reg++) {
        riscv_csr_operations ops = {
            .name = reg->name,
            .predicate = csr_predicate,
            .op = csr_access,
        };

        registers_by_csr[reg->number] = reg;
        riscv_set_csr_ops(reg->number, &ops);
    }
}

static bool state_needed(void *opaque)
{
    RISCVCPU *cpu = opaque;

    return cpu->cfg.ext_xregvault;
}

const VMStateDescription vmstate_riscv_regvault = {
    .name = "cpu/regvault",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = state_needed,
    .fields = (const VMStateField[]) {
        VMSTATE_STRUCT(env.regvault, RISCVCPU, 1, vmstate_regvault_engine,
                       struct regvault_engine),
        VMSTATE_END_OF_LIST()
    }
};

#endif

bool riscv_regvault_realize(RISCVCPU *cpu, Error **errp)
{
    if (!cpu->cfg.ext_xregvault) {
        return true;
    }
    if (RISCV_CPU_GET_CLASS(cpu)->misa_mxl_max != MXL_RV64 ||
        !cpu->cfg.ext_zicsr) {
        error_setg(errp, "xregvault requires a 64-bit CPU with Zicsr");
        return false;
    }
#ifndef CONFIG_USER_ONLY
    install_csrs();
#endif
    return true;
}

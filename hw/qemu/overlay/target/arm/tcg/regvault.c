/*
 * AArch64 RegVault extension: privilege rules around the engine
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/guest-random.h"
#include "cpu.h"
#include "cpregs.h"
#include "internals.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "migration/vmstate.h"
#include "system/reset.h"
#include "target/regvault/registers.h"
#include "target/arm/regvault.h"

/*
 * The keys are the host's, so a guest must neither use nor replace them.
 * A guest is whatever runs under stage 2 translation; a host kernel at EL1
 * does not.
 */
static bool in_guest(CPUARMState *env)
{
    const uint64_t stage2 = HCR_VM | HCR_DC;

    return unlikely(env->cp15.hcr_el2 & stage2) && arm_current_el(env) < 2 &&
           (arm_hcr_el2_eff(env) & stage2);
}

uint64_t HELPER(regvault)(CPUARMState *env, uint64_t data, uint64_t tweak,
                          uint32_t descriptor, uint32_t insn)
{
    RegVaultDescriptor request = { .bits = descriptor };
    enum regvault_bank bank = arm_current_el(env) == 0 ? REGVAULT_BANK_USER
                                                       : REGVAULT_BANK_KERNEL;
    enum regvault_outcome outcome = REGVAULT_ILLEGAL;
    uint32_t syndrome = syn_uncategorized();

    if (!in_guest(env)) {
        outcome = regvault_execute(&env->regvault, bank, request.operation,
                                   tweak, &data);
    }
    if (outcome == REGVAULT_DONE) {
        return data;
    }
    if (outcome == REGVAULT_INTEGRITY_FAILURE) {
        syndrome = (uint32_t)REGVAULT_AARCH64_EC_INTEGRITY << ARM_EL_EC_SHIFT |
                   ARM_EL_IL | (insn & REGVAULT_AARCH64_ISS_MASK);
    }
    raise_exception_ra(env, EXCP_UDEF, syndrome, exception_target_el(env),
                       GETPC());
}

static bool get_property(Object *obj, Error **errp)
{
    return arm_has_regvault(ARM_CPU(obj));
}

static void set_property(Object *obj, bool value, Error **errp)
{
    ARMCPU *cpu = ARM_CPU(obj);

    cpu->id_aa64afr0 &= ~(uint64_t)REGVAULT_AARCH64_AFR0_MASK;
    cpu->id_aa64afr0 |= value ? REGVAULT_AARCH64_AFR0_PRESENT : 0;
}

void arm_regvault_add_property(Object *obj)
{
    object_property_add_bool(obj, "regvault", get_property, set_property);
}

#ifdef ARM_REGVAULT_SYSTEM

/* The master key of a machine that has no EL3 firmware to draw one. */
typedef struct PlatformKey {
    uint64_t halves[2];
} PlatformKey;

static const VMStateDescription vmstate_platform_key = {
    .name = "regvault/platform-key",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64_ARRAY(halves, PlatformKey, 2),
        VMSTATE_END_OF_LIST()
    }
};

static void draw_platform_key(void *opaque)
{
    qemu_guest_getrandom_nofail(opaque, sizeof(PlatformKey));
}

/*
 * First called while a CPU is realized. That is before the board registers
 * its CPU reset handlers, so each machine reset draws and then loads the key.
 */
static const PlatformKey *platform_key(void)
{
    static PlatformKey *key;

    if (!key) {
        key = g_new(PlatformKey, 1);
        draw_platform_key(key);
        qemu_register_reset_nosnapshotload(draw_platform_key, key);
        vmstate_register(NULL, 0, &vmstate_platform_key, key);
    }
    return key;
}

void arm_regvault_load_platform_key(ARMCPU *cpu)
{
    if (arm_has_regvault(cpu)) {
        const PlatformKey *key = platform_key();

        regvault_load_key(&cpu->env.regvault, REGVAULT_BANK_KERNEL,
                          REGVAULT_KEY_M, key->halves[0], key->halves[1]);
    }
}

static CPAccessResult register_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                      bool isread)
{
    bool firmware = arm_current_el(env) == 3;

    if (in_guest(env) ||
        (isread && !regvault_register_readable(ri->opaque, firmware))) {
        return CP_ACCESS_UNDEFINED;
    }
    return CP_ACCESS_OK;
}

static uint64_t register_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return regvault_read_register(&env->regvault, ri->opaque);
}

static void register_write(CPUARMState *env, const ARMCPRegInfo *ri,
                           uint64_t value)
{
    regvault_write_register(&env->regvault, ri->opaque, value,
                            arm_current_el(env) == 3);
}

#define SYSREG_OPERAND(number, NAME) \
    (((number) & CP_REG_ARM64_SYSREG_##NAME##_MASK) >> \
     CP_REG_ARM64_SYSREG_##NAME##_SHIFT)

void arm_regvault_define_registers(ARMCPU *cpu)
{
    const struct regvault_register *reg;

    if (!arm_has_regvault(cpu)) {
        return;
    }
    platform_key();
    for (reg = regvault_aarch64_registers; reg->name; reg++) {
        ARMCPRegInfo info = {
            .name = reg->name,
            .state = ARM_CP_STATE_AA64,
            .opc0 = SYSREG_OPERAND(reg->number, OP0),
            .opc1 = SYSREG_OPERAND(reg->number, OP1),
            .crn = SYSREG_OPERAND(reg->number, CRN),
            .crm = SYSREG_OPERAND(reg->number, CRM),
            .opc2 = SYSREG_OPERAND(reg->number, OP2),
            .access = reg->firmware_only ? PL3_RW : PL1_RW,
            .type = ARM_CP_NO_RAW | ARM_CP_NO_GDB | ARM_CP_SUPPRESS_TB_END,
            .accessfn = register_access,
            .readfn = register_read,
            .writefn = register_write,
        };

        define_one_arm_cp_reg_with_opaque(cpu, &info, (void *)reg);
    }
}

static bool state_needed(void *opaque)
{
    return arm_has_regvault(opaque);
}

const VMStateDescription vmstate_arm_regvault = {
    .name = "cpu/regvault",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = state_needed,
    .fields = (const VMStateField[]) {
        VMSTATE_STRUCT(env.regvault, ARMCPU, 1, vmstate_regvault_engine,
                       struct regvault_engine),
        VMSTATE_END_OF_LIST()
    }
};

#endif

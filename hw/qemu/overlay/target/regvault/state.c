/*
 * RegVault support that RISC-V and AArch64 share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/guest-random.h"
#include "migration/vmstate.h"
#include "state.h"

QEMU_BUILD_BUG_ON(sizeof(RegVaultDescriptor) != sizeof(uint32_t));

#ifdef CONFIG_USER_ONLY

void regvault_draw_user_keys(struct regvault_engine *engine)
{
    for (unsigned key = 0; key < REGVAULT_KEY_COUNT; key++) {
        uint64_t halves[2];

        if (key != REGVAULT_KEY_M) {
            qemu_guest_getrandom_nofail(halves, sizeof(halves));
            regvault_load_key(engine, REGVAULT_BANK_USER, key,
                              halves[0], halves[1]);
        }
    }
}

#else

static const VMStateDescription vmstate_regvault_key = {
    .name = "regvault/key",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(low, struct regvault_key),
        VMSTATE_UINT64(high, struct regvault_key),
        VMSTATE_UINT64(staged_low, struct regvault_key),
        VMSTATE_END_OF_LIST()
    }
};

const VMStateDescription vmstate_regvault_engine = {
    .name = "regvault/engine",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_STRUCT_2DARRAY(keys, struct regvault_engine,
                               REGVAULT_BANK_COUNT, REGVAULT_KEY_COUNT, 1,
                               vmstate_regvault_key, struct regvault_key),
        VMSTATE_UINT64(status, struct regvault_engine),
        VMSTATE_UINT64_ARRAY(scratch, struct regvault_engine,
                             REGVAULT_SCRATCH_COUNT),
        VMSTATE_END_OF_LIST()
    }
};

#endif

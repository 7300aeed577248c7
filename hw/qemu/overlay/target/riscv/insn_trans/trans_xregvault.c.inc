/*
 * RISC-V translation routine for the RegVault extension
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "decode-regvault-riscv.c.inc"

static bool trans_regvault(DisasContext *ctx, arg_regvault *a)
{
    RegVaultDescriptor request = {
        .operation = {
            .key = a->key,
            .start = a->start,
            .end = a->end,
            .decrypt = a->decrypt,
        },
    };
    TCGv dest;

    REQUIRE_64BIT(ctx);
    if (a->start > a->end) {
        return false;
    }

    /* Every exception that the helper raises reports the instruction. */
    decode_save_opc(ctx, 0);
    dest = dest_gpr(ctx, a->rd);
    gen_helper_regvault(dest, tcg_env, get_gpr(ctx, a->data, EXT_NONE),
                        get_gpr(ctx, a->tweak, EXT_NONE),
                        tcg_constant_i32(request.bits));
    gen_set_gpr(ctx, a->rd, dest);
    return true;
}

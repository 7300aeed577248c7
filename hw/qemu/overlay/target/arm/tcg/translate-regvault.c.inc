/*
 * AArch64 translation routine for the RegVault extension
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "decode-regvault-aarch64.c.inc"

/*
 * A CPU without the extension never has a valid key, so there the helper
 * raises the same exception as an unallocated encoding.
 */
static bool trans_regvault(DisasContext *s, arg_regvault *a)
{
    RegVaultDescriptor request = {
        .operation = {
            .key = a->key,
            .start = a->from_top ? 7 - a->length_minus_one : 0,
            .end = a->from_top ? 7 : a->length_minus_one,
            .decrypt = a->decrypt,
        },
    };
    TCGv_i64 data = cpu_reg(s, a->data);

    gen_helper_regvault(data, tcg_env, data, cpu_reg_sp(s, a->tweak),
                        tcg_constant_i32(request.bits),
                        tcg_constant_i32(s->insn));
    return true;
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* What the BPF JIT emits to follow the compiler's RegVault conventions. */
#ifndef _RISCV_NET_REGVAULT_H
#define _RISCV_NET_REGVAULT_H

#include <asm/regvault.h>

#include "bpf_jit.h"

#ifdef CONFIG_REGVAULT
#include <regvault/isa.h>

#define rv_cipher(decrypt, key, reg, tweak) \
	REGVAULT_RISCV_ENCODE(7U, 0, decrypt, tweak, reg, key, reg)
#endif

/* Use both where sp has the value that the frame pointer gets. */
static inline void emit_encrypt_return(u8 reg, struct rv_jit_context *ctx)
{
#ifdef CONFIG_REGVAULT_RETURN
	emit(rv_cipher(false, REGVAULT_KEY_T, reg, RV_REG_SP), ctx);
#endif
}

static inline void emit_decrypt_return(u8 reg, struct rv_jit_context *ctx)
{
#ifdef CONFIG_REGVAULT_RETURN
	emit(rv_cipher(true, REGVAULT_KEY_T, reg, RV_REG_SP), ctx);
#endif
}

/* For the pointer, never NULL, that came from @base + @offset. Changes @base. */
static inline void emit_decrypt_fnptr(u8 reg, int offset, u8 base,
				      struct rv_jit_context *ctx)
{
#ifdef CONFIG_REGVAULT_FNPTR
	emit_addi(base, base, offset, ctx);
	emit(rv_cipher(true, REGVAULT_KEY_A, reg, base), ctx);
#endif
}

#endif /* _RISCV_NET_REGVAULT_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the BPF JIT emits to follow the compiler's RegVault conventions.
 * Include it after emit().
 */
#ifndef _ARM64_NET_REGVAULT_H
#define _ARM64_NET_REGVAULT_H

#include <asm/regvault.h>

#ifdef CONFIG_REGVAULT
#include <regvault/isa.h>

#define A64_CIPHER(decrypt, key, reg, tweak) \
	REGVAULT_AARCH64_ENCODE(decrypt, 0, 7, key, tweak, reg)
#endif

/* Dead at a function's entry and return, and no BPF register. */
#define REGVAULT_TWEAK A64_R(17)

/* What emit_push_record() adds to the push. */
#define REGVAULT_INSNS (IS_ENABLED(CONFIG_REGVAULT_RETURN) ? 2 : 0)

/* Pushes a frame record, and leaves @link encrypted. */
static inline void emit_push_record(u8 link, struct jit_ctx *ctx)
{
#ifdef CONFIG_REGVAULT_RETURN
	emit(A64_SUB_I(1, REGVAULT_TWEAK, A64_SP, 16), ctx);
	emit(A64_CIPHER(false, REGVAULT_KEY_T, link, REGVAULT_TWEAK), ctx);
#endif
	emit(A64_PUSH(A64_FP, link, A64_SP), ctx);
}

/* For a return address from the frame record at sp + @offset. */
static inline void emit_decrypt_return(u8 link, int offset, struct jit_ctx *ctx)
{
#ifdef CONFIG_REGVAULT_RETURN
	if (offset < 0)
		emit(A64_SUB_I(1, REGVAULT_TWEAK, A64_SP, -offset), ctx);
	else
		emit(A64_ADD_I(1, REGVAULT_TWEAK, A64_SP, offset), ctx);
	emit(A64_CIPHER(true, REGVAULT_KEY_T, link, REGVAULT_TWEAK), ctx);
#endif
}

static inline void emit_pop_record(u8 link, struct jit_ctx *ctx)
{
	emit(A64_POP(A64_FP, link, A64_SP), ctx);
	emit_decrypt_return(link, -16, ctx);
}

/* For the pointer, never NULL, that came from @base + @offset. Changes @base. */
static inline void emit_decrypt_fnptr(u8 reg, int offset, u8 base,
				      struct jit_ctx *ctx)
{
#ifdef CONFIG_REGVAULT_FNPTR
	emit(A64_ADD_I(1, base, base, offset), ctx);
	emit(A64_CIPHER(true, REGVAULT_KEY_A, reg, base), ctx);
#endif
}

#endif /* _ARM64_NET_REGVAULT_H */

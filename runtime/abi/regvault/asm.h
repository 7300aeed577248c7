/* SPDX-License-Identifier: MIT */
/*
 * Assembler macros for code that meets protected data: include this from a .S
 * file, on RISC-V or AArch64.
 *
 * The chain (see chain.h). Set `tweak` to the frame's address, seal each word,
 * and finish; to restore, do the same with open and verify. `key` is a letter.
 * `spare` is overwritten; AArch64 needs it, and RISC-V does not.
 *
 *   regvault_chain_seal   key, value, offset, base, tweak[, spare]
 *   regvault_chain_finish key, offset, base, tweak[, spare]
 *   regvault_chain_open   key, value, offset, base, tweak[, spare]
 *   regvault_chain_verify key, scratch, offset, base, tweak
 *
 * Function pointers. This loads the one at base + offset in whichever stored
 * form the file is compiled for; NULL stays NULL. `to` may be `base`.
 *
 *   regvault_load_fnptr   to, offset, base, scratch
 *
 * regvault_load_fnptr_unbound and regvault_load_fnptr_bound take the same
 * operands and name a form: the default one, or that of regvault-fnptr-address.
 */
#ifndef REGVAULT_ASM_H
#define REGVAULT_ASM_H

#include "chain.h"

/* clang-format off */
#if defined(__riscv)

#define REGVAULT_ASM_ZERO zero

.macro regvault_op_encrypt key, base, to, from, tweak
	cre\key\()k \to, \from, \tweak, 0, 7
.endm
.macro regvault_op_decrypt key, base, to, from, tweak
	crd\key\()k \to, \from, \tweak, 0, 7
.endm
.macro regvault_op_expect_zero key, base, value, tweak
	crd\key\()k \value, \value, \tweak, 0, 0
.endm
.macro regvault_op_load key, base, to, offset
	ld \to, \offset(\base)
.endm
.macro regvault_op_store key, base, from, offset
	sd \from, \offset(\base)
.endm
.macro regvault_op_exclusive_or key, base, to, a, b
	xor \to, \a, \b
.endm

.macro regvault_load_fnptr_unbound to, offset, base, scratch
	ld \to, \offset(\base)
	beqz \to, .Lregvault_null\@
	crdak \to, \to, zero, 0, 7
.Lregvault_null\@:
.endm
.macro regvault_load_fnptr_bound to, offset, base, scratch
	addi \scratch, \base, \offset
	ld \to, 0(\scratch)
	beqz \to, .Lregvault_null\@
	crdak \to, \to, \scratch, 0, 7
.Lregvault_null\@:
.endm

#elif defined(__aarch64__)

#define REGVAULT_ASM_ZERO xzr

.macro regvault_op_encrypt key, base, to, from, tweak
	.ifc \to, \tweak
	.error "the RegVault chain needs a spare register on AArch64"
	.endif
	mov \to, \from
	cre\key\()k \to, \tweak, 0, 7
.endm
.macro regvault_op_decrypt key, base, to, from, tweak
	.ifc \to, \tweak
	.error "the RegVault chain needs a spare register on AArch64"
	.endif
	mov \to, \from
	crd\key\()k \to, \tweak, 0, 7
.endm
.macro regvault_op_expect_zero key, base, value, tweak
	crd\key\()k \value, \tweak, 0, 0
.endm
.macro regvault_op_load key, base, to, offset
	ldr \to, [\base, \offset]
.endm
.macro regvault_op_store key, base, from, offset
	str \from, [\base, \offset]
.endm
.macro regvault_op_exclusive_or key, base, to, a, b
	eor \to, \a, \b
.endm

.macro regvault_load_fnptr_unbound to, offset, base, scratch
	ldr \to, [\base, \offset]
	cbz \to, .Lregvault_null\@
	mov \scratch, xzr
	crdak \to, \scratch, 0, 7
.Lregvault_null\@:
.endm
.macro regvault_load_fnptr_bound to, offset, base, scratch
	add \scratch, \base, \offset
	ldr \to, [\scratch]
	cbz \to, .Lregvault_null\@
	crdak \to, \scratch, 0, 7
.Lregvault_null\@:
.endm

#else
#error "RegVault supports only RISC-V and AArch64"
#endif

#define REGVAULT_ASM_OP(name, ...) regvault_op_##name \key, \base, __VA_ARGS__

.macro regvault_chain_seal key, value, offset, base, tweak, spare
	.ifb \spare
	regvault_chain_seal \key, \value, \offset, \base, \tweak, \tweak
	.else
	REGVAULT_CHAIN_SEAL(REGVAULT_ASM_OP, \value, \offset, \tweak, \spare)
	.endif
.endm
.macro regvault_chain_finish key, offset, base, tweak, spare
	.ifb \spare
	regvault_chain_finish \key, \offset, \base, \tweak, \tweak
	.else
	REGVAULT_CHAIN_FINISH(REGVAULT_ASM_OP, REGVAULT_ASM_ZERO, \offset, \tweak, \spare)
	.endif
.endm
.macro regvault_chain_open key, value, offset, base, tweak, spare
	.ifb \spare
	regvault_chain_open \key, \value, \offset, \base, \tweak, \tweak
	.else
	REGVAULT_CHAIN_OPEN(REGVAULT_ASM_OP, \value, \offset, \tweak, \spare)
	.endif
.endm
.macro regvault_chain_verify key, scratch, offset, base, tweak
	REGVAULT_CHAIN_VERIFY(REGVAULT_ASM_OP, \scratch, \offset, \tweak)
.endm

.macro regvault_load_fnptr to, offset, base, scratch
/* Kbuild gives its sanitizer flags to C files alone. */
#if __has_feature(regvault_fnptr_address) || defined(CONFIG_REGVAULT_FNPTR)
	regvault_load_fnptr_bound \to, \offset, \base, \scratch
#elif __has_feature(regvault_fnptr)
	regvault_load_fnptr_unbound \to, \offset, \base, \scratch
#else
	regvault_op_load a, \base, \to, \offset
#endif
.endm
/* clang-format on */

#endif

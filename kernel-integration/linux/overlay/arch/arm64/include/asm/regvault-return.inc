/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For an assembly routine that saves lr: one goes before the push, and one after
 * the pop, of a frame record that lies \depth bytes below sp.
 * <asm/assembler.h> includes this file.
 */
#ifndef __ASM_REGVAULT_RETURN_INC
#define __ASM_REGVAULT_RETURN_INC

.macro regvault_convert_lr instruction, tmp, depth
#ifdef CONFIG_REGVAULT_RETURN
	.arch_extension regvault
	sub	\tmp, sp, #\depth
	\instruction lr, \tmp, #0, #7
#endif
.endm

.macro regvault_encrypt_lr tmp, depth = 16
	regvault_convert_lr cretk, \tmp, \depth
.endm

.macro regvault_decrypt_lr tmp, depth = 16
	regvault_convert_lr crdtk, \tmp, \depth
.endm

#endif /* __ASM_REGVAULT_RETURN_INC */

/* SPDX-License-Identifier: GPL-2.0-only */
/* RegVault's hooks in assembly code. Each is empty when its option is off. */
#ifndef __ASM_REGVAULT_ASM_INC
#define __ASM_REGVAULT_ASM_INC

#include <asm/asm-offsets.h>
#include <asm/assembler.h>

#ifdef CONFIG_REGVAULT
#include <regvault/asm.h>
#include <regvault/isa.h>
	.arch_extension regvault
#endif

/* On each start of a CPU, once it has a task and before any C code. */
.macro regvault_start_cpu
#ifdef CONFIG_REGVAULT
	bl	regvault_derive_kernel_keys
	bl	regvault_load_thread_keys
#endif
.endm

/* Once, after relocation, while the kernel's data is still writable. */
.macro regvault_start_kernel
	regvault_start_cpu
#ifdef CONFIG_REGVAULT_SLOTS
	bl	regvault_encrypt_initial_data
#endif
.endm

/* Makes the frame record at x29 show \pc to the unwinder. */
.macro regvault_set_record pc, tmp
#ifdef CONFIG_REGVAULT_RETURN
	mov	\tmp, \pc
	cretk	\tmp, x29, #0, #7
	str	\tmp, [x29, #8]
#endif
.endm

/* Calls a C function that does not return, with only interrupts masked. */
.macro regvault_report function
	mov	x29, xzr
	msr	daifclr, #(PSR_D_BIT | PSR_A_BIT) >> 6
	bl	\function
.endm

#endif /* __ASM_REGVAULT_ASM_INC */

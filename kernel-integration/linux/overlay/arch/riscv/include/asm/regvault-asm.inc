/* SPDX-License-Identifier: GPL-2.0-only */
/* RegVault's hooks in assembly code. Each is empty when its option is off. */
#ifndef _ASM_RISCV_REGVAULT_ASM_INC
#define _ASM_RISCV_REGVAULT_ASM_INC

#include <asm/asm.h>
#include <asm/asm-offsets.h>
#include <asm/csr.h>

#ifdef CONFIG_REGVAULT
#include <regvault/asm.h>
#include <regvault/isa.h>
	.option arch, +xregvault
#endif

/* On the boot hart, before any C code. Keeps a0 and a1. */
.macro regvault_first_keys
#ifdef CONFIG_REGVAULT
	call	regvault_require_support
	call	regvault_derive_kernel_keys
#endif
.endm

/* On each start of a hart, once tp is a virtual address and no frame is live. */
.macro regvault_start_hart
#ifdef CONFIG_REGVAULT
	call	regvault_derive_kernel_keys
	call	regvault_load_thread_keys
#endif
.endm

/* Once, at the final addresses, while the kernel's data is still writable. */
.macro regvault_start_kernel
	regvault_start_hart
#ifdef CONFIG_REGVAULT_SLOTS
	call	regvault_encrypt_initial_data
#endif
.endm

/* Leaves the rest of a routine's work to \replacement. */
.macro regvault_tail replacement
#ifdef CONFIG_REGVAULT
	tail	\replacement
#endif
.endm

/* For a routine that saves ra: use both where sp has its value on entry. */
.macro regvault_encrypt_ra
#ifdef CONFIG_REGVAULT_RETURN
	cretk	ra, ra, sp, 0, 7
#endif
.endm

.macro regvault_decrypt_ra
#ifdef CONFIG_REGVAULT_RETURN
	crdtk	ra, ra, sp, 0, 7
#endif
.endm

/* Extends the exception table that starts at \table. */
.macro regvault_exception_vectors table
#ifdef CONFIG_REGVAULT
	.rept	REGVAULT_RISCV_CAUSE_INTEGRITY - EXC_STORE_PAGE_FAULT - 1
	RISCV_PTR do_trap_unknown
	.endr
	.org	\table + REGVAULT_RISCV_CAUSE_INTEGRITY * RISCV_SZPTR
	RISCV_PTR do_trap_integrity
#endif
.endm

#endif /* _ASM_RISCV_REGVAULT_ASM_INC */

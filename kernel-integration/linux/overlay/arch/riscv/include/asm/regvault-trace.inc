/* SPDX-License-Identifier: GPL-2.0-only */
/* RegVault's hooks in ftrace's trampolines; see <linux/regvault_trace.h>. */
#ifndef _ASM_RISCV_REGVAULT_TRACE_INC
#define _ASM_RISCV_REGVAULT_TRACE_INC

#include <linux/regvault_trace.h>
#include <asm/regvault-asm.inc>

/* These two move a code address to or from sp + \offset, and change t5. */
.macro regvault_store_address register, offset
#ifdef CONFIG_REGVAULT_RETURN
	addi	t5, sp, \offset + REGVAULT_FTRACE_DOMAIN
	cretk	t5, \register, t5, 0, 7
	REG_S	t5, \offset(sp)
#else
	REG_S	\register, \offset(sp)
#endif
.endm

.macro regvault_load_address register, offset
	REG_L	\register, \offset(sp)
#ifdef CONFIG_REGVAULT_RETURN
	addi	t5, sp, \offset + REGVAULT_FTRACE_DOMAIN
	crdtk	\register, \register, t5, 0, 7
#endif
.endm

/* Ends return_to_handler, with what the graph tracer kept in \stored. */
.macro regvault_return_from_graph stored
#ifdef CONFIG_REGVAULT_RETURN
	addi	t5, sp, FREGS_RA - FREGS_SIZE_ON_STACK + REGVAULT_FTRACE_DOMAIN
	crdtk	ra, \stored, t5, 0, 7
	ret
#else
	jalr	\stored
#endif
.endm

#endif /* _ASM_RISCV_REGVAULT_TRACE_INC */

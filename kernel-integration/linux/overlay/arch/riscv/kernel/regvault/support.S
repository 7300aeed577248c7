/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Refuses a machine that cannot protect this kernel, and says why. No C code
 * could run on it, and the MMU is still off, so this talks to the firmware.
 */

#include <linux/init.h>
#include <linux/linkage.h>
#include <asm/regvault-asm.inc>

/* <asm/sbi.h> has these as C enumerators. */
#define SBI_EXT_0_1_CONSOLE_PUTCHAR	0x1
#define SBI_EXT_DBCN			0x4442434E
#define SBI_EXT_DBCN_CONSOLE_WRITE_BYTE	2
#define SBI_EXT_SRST			0x53525354
#define SBI_SRST_REASON_SYS_FAILURE	1

	__INIT

/* Returns with a0 and a1 kept and stvec changed, or powers the machine off. */
SYM_CODE_START(regvault_require_support)
	lla	t0, .Lrefuse
	csrw	CSR_TVEC, t0
	lla	t1, .Lno_extension
	csrr	t0, scrstatus

	lla	t1, .Lno_master_key
	andi	t0, t0, 1 << (REGVAULT_STATUS_KERNEL_SHIFT + REGVAULT_KEY_M)
	beqz	t0, .Lrefuse
	ret

	/* t1: the message */
	.balign	4
.Lrefuse:
	lbu	a0, (t1)
	beqz	a0, .Lpower_off
	li	a7, SBI_EXT_DBCN
	li	a6, SBI_EXT_DBCN_CONSOLE_WRITE_BYTE
	ecall
	beqz	a0, 1f
	lbu	a0, (t1)
	li	a7, SBI_EXT_0_1_CONSOLE_PUTCHAR
	ecall
1:	addi	t1, t1, 1
	j	.Lrefuse

.Lpower_off:
	li	a7, SBI_EXT_SRST
	li	a6, 0
	li	a1, SBI_SRST_REASON_SYS_FAILURE
	ecall
2:	wfi
	j	2b
SYM_CODE_END(regvault_require_support)

	__INITRODATA
.Lno_extension:
	.asciz	"RegVault: cannot start: this CPU lacks the Xregvault extension\n"
.Lno_master_key:
	.asciz	"RegVault: cannot start: the firmware has not set the master key\n"

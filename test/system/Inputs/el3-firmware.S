// SPDX-License-Identifier: MIT
// The least EL3 firmware that starts IMAGE on QEMU's virt machine. It powers off
// when the kernel waits for an interrupt, or gets as far as its debug set-up.

#define DEVICE_TREE 0x40000000
#define KERNEL 0x40200000
#define POWER_GPIO 0x090b0000
#define GPIO_PIN0 4
#define GPIO_DIRECTION 0x400
// Non-secure, reserved ones, AArch64, trap WFI.
#define SCR (1 | 3 << 4 | 1 << 10 | 1 << 12)
#define MDCR_TRAP_OS_LOCK (1 << 10)
#define EL1H_MASKED 0x3c5

	mrs	x0, mpidr_el1
	tst	x0, #0xff
	b.ne	park

#ifdef MASTER_KEY
	mov	x0, #MASTER_KEY
	msr	crmkeylo_el3, x0
	msr	crmkeyhi_el3, x0
#endif
	adr	x0, image
	ldr	x1, =KERNEL
	ldr	x2, =image_end - image
	msr	elr_el3, x1
1:	ldp	x3, x4, [x0], #16
	stp	x3, x4, [x1], #16
	subs	x2, x2, #16
	b.gt	1b

	adr	x0, vectors
	msr	vbar_el3, x0
	mov	x0, #SCR
	msr	scr_el3, x0
	mov	x0, #MDCR_TRAP_OS_LOCK
	msr	mdcr_el3, x0
	mov	x0, #EL1H_MASKED
	msr	spsr_el3, x0
	mov	x0, #DEVICE_TREE
	mov	x1, xzr
	mov	x2, xzr
	mov	x3, xzr
	eret
	.ltorg

	.balign	2048
vectors:
	.skip	0x400
	mov	x0, #POWER_GPIO
	mov	w1, #1
	str	w1, [x0, #GPIO_DIRECTION]
	str	w1, [x0, #GPIO_PIN0]
park:	wfi
	b	park

	.balign	16
image:	.incbin	IMAGE
image_end:

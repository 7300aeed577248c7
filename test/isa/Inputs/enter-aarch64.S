// SPDX-License-Identifier: MIT
// void enter(uint64_t x[32]): returns through ELR_EL3 with these registers, and
// comes back with their new values at the next exception. x[31] is SP_EL0.

#define OTHERS 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30

        .macro  all_but_x0 op, base
        .irp    n, OTHERS
        \op     x\n, [\base, #8 * \n]
        .endr
        .endm

        .macro  vectors name, instruction:vararg
        .balign 2048
\name:
        .rept   16
        .balign 128
        \instruction
        .endr
        .endm

        .text
        vectors firmware_vectors, b trapped
        vectors lower_vectors, smc #0

        .globl  enter
enter:
        adr     x1, firmware_vectors
        msr     vbar_el3, x1
        adr     x1, lower_vectors
        msr     vbar_el2, x1
        msr     vbar_el1, x1
        sub     sp, sp, #8 * 32
        str     x0, [sp]
        all_but_x0 str, sp
        ldr     x1, [x0, #8 * 31]
        msr     sp_el0, x1
        all_but_x0 ldr, x0
        ldr     x0, [x0]
        eret

trapped:
        msr     tpidr_el3, x0
        ldr     x0, [sp]
        all_but_x0 str, x0
        mrs     x1, tpidr_el3
        str     x1, [x0]
        mrs     x1, sp_el0
        str     x1, [x0, #8 * 31]
        all_but_x0 ldr, sp
        add     sp, sp, #8 * 32
        ret

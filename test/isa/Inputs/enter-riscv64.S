// SPDX-License-Identifier: MIT
// void enter(uint64_t x[32]): returns through mepc with these registers, and
// comes back with their new values at the next trap.

#define OTHERS 1,2,3,4,5,6,7,8,9,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31

        .macro  all_but_a0 op, base
        .irp    n, OTHERS
        \op     x\n, 8 * \n(\base)
        .endr
        .endm

        .text
        .globl  enter
enter:
        lla     t0, trapped
        csrw    mtvec, t0
        csrw    mscratch, a0
        lla     t0, caller_registers
        all_but_a0 sd, t0
        all_but_a0 ld, a0
        ld      a0, 8 * 10(a0)
        mret

        .balign 4
trapped:
        csrrw   a0, mscratch, a0
        all_but_a0 sd, a0
        csrr    t0, mscratch
        sd      t0, 8 * 10(a0)
        lla     a0, caller_registers
        all_but_a0 ld, a0
        ret

        .data
        .balign 8
caller_registers:
        .zero   8 * 32

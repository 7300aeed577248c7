// SPDX-License-Identifier: MIT
// See interrupt-chain.c.

#include <regvault/asm.h>

#define PRESERVED 1,8,9,18,19,20,21,22,23,24,25,26,27

// Applies two instructions to every register and its word in the array at gp.
.macro each_register float, integer
        .irp n, 31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0
        \float f\n, (31 - \n) * 8(gp)
        .if \n >= 5
        \integer x\n, (32 + 31 - \n) * 8(gp)
        .endif
        .endr
        \integer x1, 59 * 8(gp)
.endm

        .option norelax
        .globl interrupt, caught, seal_words, open_words
// Returns the cause of the exception that the handler raised, or 0.
interrupt:
        addi    sp, sp, -256
        .irp n, PRESERVED
        sd      x\n, \n * 8(sp)
        .endr
        sd      a1, (sp)
        csrw    mscratch, sp
        lla     t0, handler
        csrw    mtvec, t0
        mv      gp, a0
        each_register fld, ld
        ecall
        ld      gp, (sp)
        each_register fsd, sd
        csrw    mcause, zero
        .balign 4
caught:
        csrr    sp, mscratch
        csrr    a0, mcause
        .irp n, PRESERVED
        ld      x\n, \n * 8(sp)
        .endr
        addi    sp, sp, 256
        ret

seal_words:
        ld      t0, (a1)
        regvault_chain_seal c, t0, 0, a0, a2
        addi    a0, a0, 8
        addi    a1, a1, 8
        addi    a3, a3, -1
        bnez    a3, seal_words
        regvault_chain_finish c, 0, a0, a2
        ret

open_words:
        mv      t1, a1
1:      regvault_chain_open c, t0, 0, a1, t1
        sd      t0, (a0)
        addi    a0, a0, 8
        addi    a1, a1, 8
        addi    a2, a2, -1
        bnez    a2, 1b
        regvault_chain_verify c, t0, 0, a1, t1
        ret

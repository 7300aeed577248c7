// SPDX-License-Identifier: MIT
// See snapshot.h.

#define REGISTER_BYTES (96 * 8)
#define STACK_BYTES (1024 * 8)
#define BELOW 2048
#define ALL 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30

        .bss
        .globl snapshot_words
        .balign 16
snapshot_words:
        .zero REGISTER_BYTES + STACK_BYTES

        .text
        .globl take_snapshot, forget_everything
#ifdef __riscv
take_snapshot:
        sd      t0, -8(sp)
        lla     t0, snapshot_words
        .irp    n, ALL, 31
        sd      x\n, \n * 8(t0)
        fsd     f\n, 256 + \n * 8(t0)
        .endr
        addi    t0, t0, REGISTER_BYTES
        addi    t1, sp, -BELOW
        li      t2, STACK_BYTES
        add     t2, t2, t0
1:      ld      t3, (t1)
        sd      t3, (t0)
        addi    t0, t0, 8
        addi    t1, t1, 8
        bne     t0, t2, 1b
        ret

forget_everything:
        li      t0, STACK_BYTES
        sub     t0, sp, t0
1:      sd      zero, (t0)
        addi    t0, t0, 8
        bne     t0, sp, 1b
        .irp    n, 0,1,2,3,4,5,6,7
        li      a\n, 0
        fmv.d.x fa\n, zero
        .endr
        .irp    n, 0,1,2,3,4,5,6
        li      t\n, 0
        .endr
        ret
#else
take_snapshot:
        str     x16, [sp, -8]
        adrp    x16, snapshot_words
        add     x16, x16, :lo12:snapshot_words
        .irp    n, ALL
        str     x\n, [x16, \n * 8]
        .endr
        .irp    n, ALL, 31
        str     q\n, [x16, 256 + \n * 16]
        .endr
        add     x16, x16, REGISTER_BYTES
        sub     x1, sp, BELOW
        add     x2, x16, STACK_BYTES
1:      ldr     x3, [x1], 8
        str     x3, [x16], 8
        cmp     x16, x2
        b.ne    1b
        ret

forget_everything:
        mov     x1, sp
        sub     x0, x1, STACK_BYTES
1:      str     xzr, [x0], 8
        cmp     x0, x1
        b.ne    1b
        .irp    n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17
        mov     x\n, 0
        .endr
        .irp    n, 0,1,2,3,4,5,6,7
        fmov    d\n, xzr
        .endr
        ret
#endif

        .section .note.GNU-stack, "", %progbits

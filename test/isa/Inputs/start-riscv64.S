// SPDX-License-Identifier: MIT
// Entry points, in M-mode or under firmware.

        .section .text.start, "ax"
        .globl _start
_start:
        mv      tp, a0                  // the hart's ID
        lla     sp, stack_top
        call    main
        tail    exit_machine

        .text
        .globl second_cpu_entry
second_cpu_entry:                       // a1: the function to run
        lla     sp, second_stack_top
        jr      a1

        .option norvc
        .balign 16
        .weak semihosting_call                  // see rtl.c
semihosting_call:
        slli    zero, zero, 0x1f
        ebreak
        srai    zero, zero, 7
        ret

// SPDX-License-Identifier: MIT
// Entry points, at any exception level.

        .section .text.start, "ax"
        .globl _start
_start:
        ldr     x0, =stack_top
        mov     sp, x0
        bl      main
        b       exit_machine

        .text
        .globl second_cpu_entry
second_cpu_entry:                       // x0: the function to run
        ldr     x1, =second_stack_top
        mov     sp, x1
        br      x0

        .globl semihosting_call
semihosting_call:
        hlt     #0xf000
        ret

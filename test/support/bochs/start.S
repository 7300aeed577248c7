// SPDX-License-Identifier: MIT
// From reset to 64-bit mode with AVX-512 on, and the system call entry.

#include "layout.h"

#define MSR_EFER 0xc0000080
#define MSR_STAR 0xc0000081
#define MSR_LSTAR 0xc0000082
#define CODE_SEGMENT 8
#define PRESENT_WRITABLE 3
#define LARGE_PAGE 0x80

        .section .reset, "ax"
        .code16
        ljmp $(ROM >> 4), $(real_mode - rom)
        .org 16

        .section .start, "ax"
rom:
real_mode:
        // Map the first 2 MiB, which is enough for kernel.c to map the rest.
        movl $(THIRD_LEVEL | PRESENT_WRITABLE), TOP_LEVEL
        movl $(DIRECTORY | PRESENT_WRITABLE), THIRD_LEVEL
        movl $(LARGE_PAGE | PRESENT_WRITABLE), DIRECTORY
        mov $TOP_LEVEL, %eax
        mov %eax, %cr3
        mov $0x40620, %eax // OSXSAVE, OSXMMEXCPT, OSFXSR, PAE
        mov %eax, %cr4
        mov $MSR_EFER, %ecx
        mov $0x101, %eax // long mode, SYSCALL
        xor %edx, %edx
        wrmsr
        lgdtl %cs:(segments_pointer - rom)
        mov $0x80000033, %eax // paging, protection, a real FPU
        mov %eax, %cr0
        ljmpl $CODE_SEGMENT, $long_mode

        .code64
long_mode:
        xor %ecx, %ecx
        mov $0xe7, %eax // x87, SSE, AVX and AVX-512 state
        xor %edx, %edx
        xsetbv
        mov $MSR_LSTAR, %ecx
        mov $system_call_entry, %eax
        wrmsr
        mov $MSR_STAR, %ecx
        mov $CODE_SEGMENT, %edx
        wrmsr
        mov $KERNEL_STACK, %esp
        call load_program
        mov $PROGRAM_STACK, %esp
        xor %edx, %edx
        jmp *%rax

// The program runs in ring 0 too, so this returns with a jump.
system_call_entry:
        mov %rsp, %r11
        mov $KERNEL_STACK, %esp
        .irp register, r11, rcx, rdi, rsi, rdx, r8, r9, r10
        push %\register
        .endr
        mov %rax, %rcx
        call system_call
        .irp register, r10, r9, r8, rdx, rsi, rdi, rcx, rsp
        pop %\register
        .endr
        jmp *%rcx

        .balign 8
segments:
        .quad 0, 0x00209b0000000000
segments_pointer:
        .word segments_pointer - segments - 1
        .long segments

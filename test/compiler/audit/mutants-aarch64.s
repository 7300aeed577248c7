// SPDX-License-Identifier: MIT
// Right functions pass, and each way of getting one wrong is found.
//
// RUN: llvm-mc -triple=aarch64 -mattr=+pauth,+regvault -filetype=obj %s -o %t.o
// RUN: not regvault audit --list %t.o | FileCheck %s --implicit-check-not=missed: --implicit-check-not=protected:
// RUN: ld.lld -e 0 --unresolved-symbols=ignore-all %t.o -o %t
// RUN: not regvault audit --list %t | FileCheck %s --implicit-check-not=missed: --implicit-check-not=protected:

        .macro  function name
        .globl  \name
\name:
        .endm

        .macro  prologue
        sub     x16, sp, #16
        cretk   x30, x16, #0, #7
        stp     x29, x30, [sp, #-16]!
        mov     x29, sp
        .endm

        .macro  epilogue
        ldp     x29, x30, [sp], #16
        sub     x16, sp, #16
        crdtk   x30, x16, #0, #7
        .endm

function fills_return_predictor
        mov     x8, x30
        bl      . + 4
        mov     x30, x8
        ret

function leaf
        str     x30, [x0]
        ret

// CHECK: protected: shrink_wrapped
function shrink_wrapped
        tbz     w0, #3, 1f
        prologue
        blr     x1
        epilogue
1:      ret

// CHECK: protected: link_register_as_temporary
function link_register_as_temporary
        prologue
        ldr     w30, [x0]
        br      x1
        str     x30, [x29, #-8]
        bl      other
        epilogue
        b       other

// CHECK: missed: plain+{{.*}} makes a call with the return address on the stack in clear
function plain
        stp     x29, x30, [sp, #-16]!
        bl      other

// CHECK: missed: saved_through_the_frame_pointer+
function saved_through_the_frame_pointer
        mov     x29, sp
        stur    x30, [x29, #-8]
        blr     x0

// CHECK: missed: signed_but_readable+
function signed_but_readable
        paciasp
        str     x30, [sp, #-16]!
        ldr     x30, [sp], #16
        retaa

// CHECK: missed: shadow_stack+{{.*}} returns through memory
function shadow_stack
        str     x30, [x18], #8
        bl      other
        ldr     x30, [x18, #-8]!
        ret

// CHECK: missed: one_exit_skips_decryption+{{.*}} returns through memory
function one_exit_skips_decryption
        prologue
        bl      other
        b.eq    1f
        epilogue
        ret
1:      ldp     x29, x30, [sp], #16
        ret

// CHECK: missed: tail_call_skips_decryption+{{.*}} makes a tail call
function tail_call_skips_decryption
        prologue
        bl      other
        ldp     x29, x30, [sp], #16
        b       other

// CHECK: missed: indirect_tail_call_skips_decryption+{{.*}} makes a tail call
function indirect_tail_call_skips_decryption
        prologue
        ldp     x29, x30, [sp], #16
        br      x0

// CHECK: missed: encrypts_another_register+
function encrypts_another_register
        cretk   x29, sp, #0, #7
        stp     x29, x30, [sp, #-16]!
        bl      other

// CHECK: missed: tweak_is_not_the_frame+
function tweak_is_not_the_frame
        cretk   x30, x0, #0, #7
        stp     x29, x30, [sp, #-16]!
        bl      other

// CHECK: 2 protected, 2 never saved, 0 exempt, 9 missed

# SPDX-License-Identifier: MIT
# Right functions pass, and each way of getting one wrong is found.
#
# RUN: llvm-mc -triple=riscv64 -mattr=+c,+relax,+zcmp,+xregvault -riscv-add-build-attributes -filetype=obj %s -o %t.o
# RUN: not regvault audit --list %t.o | FileCheck %s --implicit-check-not=missed: --implicit-check-not=protected:
# RUN: ld.lld -e 0 %t.o -o %t
# RUN: not regvault audit --list %t | FileCheck %s --implicit-check-not=missed: --implicit-check-not=protected:

        .macro  function name
        .globl  \name
\name:
        .endm

        .macro  save
        addi    sp, sp, -16
        sd      ra, 8(sp)
        .endm

        .macro  restore
        ld      ra, 8(sp)
        addi    sp, sp, 16
        .endm

        .macro  prologue
        cretk   ra, ra, sp, 0, 7
        save
        .endm

        .macro  epilogue
        restore
        crdtk   ra, ra, sp, 0, 7
        .endm

function other
        ret

function leaf_that_stores_its_caller
        sd      ra, 0(a0)
        ret

function leaf_with_a_subroutine
        jal     t0, 1f
        ret
1:      jr      t0

# CHECK: protected: shrink_wrapped
function shrink_wrapped
        beqz    a0, 1f
        prologue
        call    other
        epilogue
1:      ret

# CHECK: protected: link_register_as_temporary
function link_register_as_temporary
        prologue
        ld      ra, 0(a0)
        jr      a1
        sd      ra, 0(sp)
        call    other
        epilogue
        tail    other

# CHECK: protected: switches_tasks
function switches_tasks
        creck   ra, ra, a0, 0, 7
        sd      ra, 0(a0)
        call    other
        ld      ra, 0(a1)
        crdck   ra, ra, a1, 0, 7
        ret

# CHECK: protected: reads_its_caller
function reads_its_caller
        mv      t1, ra
        prologue
        sd      t1, 0(sp)
        call    other
        epilogue
        ret

# CHECK: missed: plain+{{.*}} makes a call with the return address on the stack in clear
function plain
        save
        call    other
        restore
        ret

# CHECK: missed: never_returns+{{.*}} makes a call
function never_returns
        save
        call    other

# CHECK: missed: leaf_that_saves+{{.*}} returns through memory without decrypting
function leaf_that_saves
        save
        restore
        ret

# CHECK: missed: encrypts_after_saving+
function encrypts_after_saving
        save
        cretk   ra, ra, sp, 0, 7
        call    other
        epilogue
        ret

# CHECK: missed: saves_a_plain_copy+
function saves_a_plain_copy
        mv      t1, ra
        cretk   ra, ra, sp, 0, 7
        sd      t1, -8(sp)
        call    other

# CHECK: missed: one_path_skips_encryption+
function one_path_skips_encryption
        beqz    a0, 1f
        cretk   ra, ra, sp, 0, 7
1:      save
        call    other
        epilogue
        ret

# CHECK: missed: one_exit_skips_decryption+{{.*}} returns through memory
function one_exit_skips_decryption
        prologue
        call    other
        restore
        bnez    a0, 1f
        crdtk   ra, ra, sp, 0, 7
1:      ret

# CHECK: missed: tail_call_skips_decryption+{{.*}} makes a tail call without decrypting
function tail_call_skips_decryption
        prologue
        call    other
        restore
        tail    other

# CHECK: missed: wrong_key+
function wrong_key
        creak   ra, ra, sp, 0, 7
        save
        call    other

# CHECK: missed: tweak_is_not_the_frame+
function tweak_is_not_the_frame
        cretk   ra, ra, zero, 0, 7
        save
        call    other

# CHECK: missed: partial_range+
function partial_range
        cretk   ra, ra, sp, 0, 3
        save
        call    other

# CHECK: missed: parked_in_a_saved_register+{{.*}} returns through memory
function parked_in_a_saved_register
        mv      s1, ra
        call    other
        mv      ra, s1
        ret

# CHECK: missed: behind_a_jump_table+
function behind_a_jump_table
        jr      a0
        save
        call    other

# CHECK: missed: save_helper+{{.*}} leaves the plain return address to a helper
function save_helper
        call    t0, other
        call    other
        tail    other

# CHECK: missed: push_and_pop+{{.*}} returns through memory
function push_and_pop
        cm.push {ra}, -16
        cm.popret {ra}, 16

# CHECK: missed: chain_with_no_tweak+
function chain_with_no_tweak
        creck   ra, ra, zero, 0, 7
        save
        call    other

# CHECK: 4 protected, 3 never saved, 0 exempt, 16 missed

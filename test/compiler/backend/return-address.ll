; SPDX-License-Identifier: MIT
; RUN: %{riscv64-llc} %s -o - | FileCheck %s --check-prefixes=CHECK,RISCV
; RUN: %{aarch64-llc} %s -o - | FileCheck %s --check-prefixes=CHECK,AARCH64

declare void @callee()
declare void @llvm.va_start(ptr)

; CHECK-LABEL: leaf_keeps_it_in_a_register:
; CHECK-NOT: cretk
; CHECK:     ret
define void @leaf_keeps_it_in_a_register() #0 {
  ret void
}

; CHECK-LABEL: opted_out:
; CHECK-NOT: cretk
; CHECK:     ret
define void @opted_out() "regvault-return"="false" {
  call void @callee()
  ret void
}

; CHECK-LABEL: without_frame_pointer:
; RISCV:        cretk ra, ra, sp, 0, 7
; RISCV-NEXT:   .cfi_undefined ra
; RISCV-NEXT:   addi sp, sp, -16
; RISCV-NOT:    .cfi_offset ra
; RISCV:        ld ra, 8(sp)
; RISCV-NEXT:   addi sp, sp, 16
; RISCV:        crdtk ra, ra, sp, 0, 7
; RISCV-NEXT:   .cfi_restore ra
; AARCH64:      cretk x30, sp, #0, #7
; AARCH64-NEXT: .cfi_undefined w30
; AARCH64-NEXT: str x30, [sp, #-16]!
; AARCH64-NOT:  .cfi_offset w30
; AARCH64:      ldr x30, [sp], #16
; AARCH64:      crdtk x30, sp, #0, #7
; AARCH64-NEXT: .cfi_restore w30
; CHECK-NEXT:   ret
define void @without_frame_pointer() #0 {
  call void @callee()
  ret void
}

; CHECK-LABEL: tweak_is_the_frame_pointer:
; RISCV:        cretk ra, ra, sp, 0, 7
; RISCV:        addi sp, sp, -[[#FRAME:]]
; RISCV:        addi s0, sp, [[#FRAME]]
; AARCH64:      sub x17, sp, #32
; AARCH64-NEXT: cretk x30, x17, #0, #7
; AARCH64:      stp x29, x30, [sp, #-32]!
; AARCH64:      mov x29, sp
; AARCH64:      ldp x29, x30, [sp], #32
; AARCH64:      sub x17, sp, #32
; AARCH64-NEXT: crdtk x30, x17, #0, #7
define i64 @tweak_is_the_frame_pointer(i64 %kept) #0 "frame-pointer"="all" {
  call void @callee()
  ret i64 %kept
}

; CHECK-LABEL: variadic_tweak_is_below_the_arguments:
; RISCV:      addi t3, sp, -64
; RISCV-NEXT: cretk ra, ra, t3, 0, 7
; RISCV:      addi sp, sp, -[[#FRAME:]]
; RISCV:      addi s0, sp, [[#FRAME - 64]]
; RISCV:      addi t3, sp, -64
; RISCV-NEXT: crdtk ra, ra, t3, 0, 7
define void @variadic_tweak_is_below_the_arguments(ptr %list, ...) #0 "frame-pointer"="all" {
  call void @llvm.va_start(ptr %list)
  call void @callee()
  ret void
}

; CHECK-LABEL: scratch_is_not_a_preserved_register:
; RISCV:      addi t3, sp, -64
; AARCH64:    sub x17, sp,
; CHECK-NEXT: cretk
; RISCV:      addi t3, sp, -64
; AARCH64:    sub x17, sp,
; CHECK-NEXT: crdtk
define preserve_mostcc void @scratch_is_not_a_preserved_register(ptr %list, ...) #0 "frame-pointer"="all" {
  call void @llvm.va_start(ptr %list)
  call void @callee()
  ret void
}

; CHECK-LABEL: early_exit_pays_nothing:
; CHECK-NOT: cretk
; CHECK:     {{beqz|cbz}}
; CHECK:     cretk
; CHECK:     crdtk
define void @early_exit_pays_nothing(i64 %wanted) #0 {
  %skip = icmp eq i64 %wanted, 0
  br i1 %skip, label %done, label %work
work:
  call void @callee()
  br label %done
done:
  ret void
}

; CHECK-LABEL: decrypted_before_a_tail_call:
; CHECK:      crdtk
; CHECK-NEXT: .cfi_restore
; CHECK-NEXT: {{jr|br}}
define void @decrypted_before_a_tail_call(ptr %next) #0 {
  call void @callee()
  musttail call void %next(ptr null)
  ret void
}

; CHECK-LABEL: reads_its_own:
; RISCV:      mv [[COPY:t3]], ra
; AARCH64:    mov [[COPY:x17]], x30
; CHECK-NEXT: cretk
; CHECK:      {{mv|mov}} {{.*}}, [[COPY]]
define ptr @reads_its_own() #0 {
  call void @callee()
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}

; CHECK-LABEL: reads_its_callers:
; RISCV:        ld [[RECORD:a[0-9]]], -16(s0)
; RISCV-NEXT:   ld [[SAVED:a[0-9]]], -8([[RECORD]])
; RISCV-NEXT:   crdtk a0, [[SAVED]], [[RECORD]], 0, 7
; AARCH64:      ldr [[RECORD:x[0-9]+]], [x29]
; AARCH64-NEXT: ldr x0, [[[RECORD]], #8]
; AARCH64-NEXT: crdtk x0, [[RECORD]], #0, #7
define ptr @reads_its_callers() #0 {
  %address = call ptr @llvm.returnaddress(i32 1)
  ret ptr %address
}

; CHECK-LABEL: patchable_entry_comes_first:
; CHECK:      nop
; CHECK-NEXT: nop
; CHECK-NEXT: cretk
define void @patchable_entry_comes_first() #0 "patchable-function-entry"="2" {
  call void @callee()
  ret void
}

attributes #0 = { uwtable "regvault-return"="true" }

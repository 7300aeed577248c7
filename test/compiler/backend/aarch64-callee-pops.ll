; SPDX-License-Identifier: MIT
; RUN: %{aarch64-llc} %s -o - | FileCheck %s
;
; An epilogue that pops the arguments ends above the stack pointer at entry.

declare void @callee()
declare tailcc void @no_arguments()

; CHECK-LABEL: returns:
; CHECK:      cretk x30, sp, #0, #7
; CHECK:      sub x17, sp, #16
; CHECK-NEXT: crdtk x30, x17, #0, #7
; CHECK-NEXT: ret
define tailcc void @returns([8 x i64] %in_registers, i64 %on_stack) #0 {
  call void @callee()
  ret void
}

; CHECK-LABEL: tail_calls:
; CHECK:      cretk x30, sp, #0, #7
; CHECK:      sub x17, sp, #16
; CHECK-NEXT: crdtk x30, x17, #0, #7
; CHECK-NEXT: b no_arguments
define tailcc void @tail_calls([8 x i64] %in_registers, i64 %on_stack) #0 {
  call void @callee()
  musttail call tailcc void @no_arguments()
  ret void
}

attributes #0 = { nounwind "regvault-return"="true" }

; SPDX-License-Identifier: MIT
; RUN: %{riscv64-llc} %s -o - | FileCheck %s

@counter = global i64 0

; A handler that calls nothing chains only what it uses, and the two registers
; that the chain works in.
; CHECK-LABEL: supervisor_leaf:
; CHECK:      addi sp, sp, -48
; CHECK-NEXT: csrw scrscratch0, t0
; CHECK-NEXT: csrw scrscratch1, t1
; CHECK-NEXT: addi t0, sp, 8
; CHECK-NEXT: creck t0, a1, t0, 0, 7
; CHECK-NEXT: sd t0, 8(sp)
; CHECK-NEXT: xor t0, t0, a1
; CHECK-COUNT-3: creck t0, {{a0|t1}}, t0, 0, 7
; CHECK:      creck t0, zero, t0, 0, 7
; CHECK-NEXT: sd t0, 40(sp)
; CHECK:      ld t1, 40(sp)
; CHECK-NEXT: crdck t1, t1, t0, 0, 0
; CHECK-NEXT: csrr t0, scrscratch0
; CHECK-NEXT: csrr t1, scrscratch1
; CHECK-NEXT: addi sp, sp, 48
; CHECK-NEXT: sret
define void @supervisor_leaf() #0 "interrupt"="supervisor" {
  %count = load volatile i64, ptr @counter
  %next = add i64 %count, 1
  store volatile i64 %next, ptr @counter
  ret void
}

; CHECK-LABEL: machine_mode_parks_elsewhere:
; CHECK: csrw mcrscratch0, t0
; CHECK: mret
define void @machine_mode_parks_elsewhere() #0 "interrupt"="machine" {
  store volatile i64 0, ptr @counter
  ret void
}

; CHECK-LABEL: saves_nothing:
; CHECK-NEXT: %bb.0:
; CHECK-NEXT: mret
define void @saves_nothing() #0 "interrupt"="machine" {
  ret void
}

attributes #0 = { nounwind "regvault-return"="true" }

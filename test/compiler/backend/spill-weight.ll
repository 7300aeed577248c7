; SPDX-License-Identifier: MIT
; RUN: %{riscv64-llc} %s -o - | FileCheck %s
;
; The secret is the value that the allocator would spill first: it lives longest
; and is used least. With spill protection, something else goes instead.

declare i64 @llvm.regvault.decrypt(i64, i64, i32, i32, i32)

; CHECK-LABEL: protected:
; CHECK:     crdbk [[SECRET:[a-z0-9]+]],
; CHECK-NOT: credk
; CHECK:     Spill
; CHECK-NOT: credk
; CHECK:     ret
define void @protected(ptr %memory, i64 %cipher) nounwind "regvault-spill"="true" {
  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 0, i32 3, i32 0, i32 3)
  %others = load volatile [32 x i64], ptr %memory
  store volatile [32 x i64] %others, ptr %memory
  store volatile i64 %secret, ptr %memory
  ret void
}

; CHECK-LABEL: control:
; CHECK:      crdbk [[SECRET:[a-z0-9]+]],
; CHECK-NEXT: sd [[SECRET]], {{.*}} Spill
define void @control(ptr %memory, i64 %cipher) nounwind "regvault-spill"="false" {
  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 0, i32 3, i32 0, i32 3)
  %others = load volatile [32 x i64], ptr %memory
  store volatile [32 x i64] %others, ptr %memory
  store volatile i64 %secret, ptr %memory
  ret void
}

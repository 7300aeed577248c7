; SPDX-License-Identifier: MIT
; RUN: %{riscv64-llc} %s -o - | FileCheck %s --check-prefixes=CHECK,RISCV
; RUN: %{aarch64-llc} %s -o - | FileCheck %s --check-prefixes=CHECK,AARCH64

declare i64 @llvm.regvault.encrypt(i64, i64, i32 immarg, i32 immarg, i32 immarg) memory(none) nounwind
declare i64 @llvm.regvault.decrypt(i64, i64, i32 immarg, i32 immarg, i32 immarg) memory(none) nounwind
declare void @callee()
declare void @consume(i64)

; CHECK-LABEL: tweak_is_the_slot_address:
; CHECK:        crdbk [[SECRET:[sx][0-9]+]],
; RISCV:        {{addi|mv}} [[SLOT:[a-z0-9]+]], sp[[OFFSET:.*]]
; RISCV-NEXT:   credk [[SECRET]], [[SECRET]], [[SLOT]], 0, 7
; RISCV-NEXT:   sd [[SECRET]], 0([[SLOT]])
; RISCV-NEXT:   call callee
; RISCV-NEXT:   {{addi|mv}} [[SLOT:[a-z0-9]+]], sp[[OFFSET]]
; RISCV-NEXT:   ld [[SECRET]], 0([[SLOT]])
; RISCV-NEXT:   crddk [[SECRET]], [[SECRET]], [[SLOT]], 0, 7
; AARCH64:      credk [[SECRET]], [[SLOT:x[0-9]+]], #0, #7
; AARCH64-NEXT: str [[SECRET]], [[[SLOT]]]
; AARCH64-NEXT: bl callee
; AARCH64:      ldr [[SECRET]], [[[SLOT:x[0-9]+]]]
; AARCH64-NEXT: crddk [[SECRET]], [[SLOT]], #0, #7
define i64 @tweak_is_the_slot_address(i64 %cipher, i64 %tweak) #0 {
  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 %tweak, i32 3, i32 0, i32 3)
  call void @callee()
  ret i64 %secret
}

; CHECK-LABEL: not_decrypted_between_calls:
; CHECK:     credk
; CHECK-NOT: {{cr[ed]dk}}
; CHECK:     callee
; CHECK-NOT: {{cr[ed]dk}}
; CHECK:     callee
; CHECK-NOT: {{cr[ed]dk}}
; CHECK:     callee
; CHECK:     crddk
define i64 @not_decrypted_between_calls(i64 %cipher, i64 %tweak) #0 {
  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 %tweak, i32 3, i32 0, i32 3)
  call void @callee()
  call void @callee()
  call void @callee()
  ret i64 %secret
}

; CHECK-LABEL: unchanged_value_is_stored_once:
; CHECK:     credk [[SECRET:[sx][0-9]+]],
; CHECK:     callee
; CHECK:     crddk [[SECRET]],
; CHECK-NOT: credk
; CHECK:     {{li|mov}} [[SECRET]], {{#?}}0
; CHECK:     consume
; CHECK:     crddk [[SECRET]],
define i64 @unchanged_value_is_stored_once(i64 %cipher, i64 %tweak) #0 {
  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 %tweak, i32 3, i32 0, i32 3)
  call void @callee()
  call void @consume(i64 %secret)
  ret i64 %secret
}

; CHECK-LABEL: follows_arithmetic_and_phis:
; CHECK: credk
; CHECK: callee
define i64 @follows_arithmetic_and_phis(i64 %cipher, i64 %other, i1 %which) #0 {
entry:
  br i1 %which, label %decrypt, label %join
decrypt:
  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 0, i32 3, i32 0, i32 3)
  %product = mul i64 %secret, %other
  br label %join
join:
  %either = phi i64 [ %product, %decrypt ], [ 5, %entry ]
  call void @callee()
  ret i64 %either
}

; CHECK-LABEL: plaintext_is_secret_before_encryption:
; CHECK: credk
; CHECK: callee
; CHECK: crddk
; CHECK: crebk
define i64 @plaintext_is_secret_before_encryption(i64 %plain) #0 {
  call void @callee()
  %cipher = call i64 @llvm.regvault.encrypt(i64 %plain, i64 0, i32 3, i32 0, i32 7)
  ret i64 %cipher
}

; CHECK-LABEL: ciphertext_and_pointees_are_not_secret:
; CHECK-NOT: credk
; CHECK:     ret
define i64 @ciphertext_and_pointees_are_not_secret(i64 %cipher, i64 %tweak) #0 {
  %address = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 %tweak, i32 3, i32 0, i32 7)
  %pointer = inttoptr i64 %address to ptr
  %pointee = load volatile i64, ptr %pointer
  call void @callee()
  %sum = add i64 %pointee, %cipher
  %result = add i64 %sum, %tweak
  ret i64 %result
}

; CHECK-LABEL: dead_secret_is_zeroed:
; CHECK:      crdbk [[SECRET:[ax][0-9]+]],
; CHECK:      {{li|mov}} [[SECRET]], {{#?}}0
; CHECK-NEXT: ret
define void @dead_secret_is_zeroed(ptr %out, i64 %cipher) #0 {
  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 0, i32 3, i32 0, i32 3)
  store i64 %secret, ptr %out
  ret void
}

; CHECK-LABEL: all_of_a_sensitive_function:
; CHECK: credk
; CHECK: callee
; CHECK: crddk
define i64 @all_of_a_sensitive_function(i64 %value) #0 "regvault-sensitive" {
  call void @callee()
  ret i64 %value
}

; CHECK-LABEL: opted_out:
; CHECK-NOT: credk
; CHECK:     ret
define i64 @opted_out(i64 %cipher, i64 %tweak) nounwind "regvault-spill"="false" {
  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 %tweak, i32 3, i32 0, i32 3)
  call void @callee()
  ret i64 %secret
}

attributes #0 = { nounwind "regvault-spill"="true" }

; SPDX-License-Identifier: MIT
; RUN: %{riscv64-llc} %s -o - | FileCheck %s --check-prefixes=CHECK,RISCV
; RUN: %{aarch64-llc} %s -o - | FileCheck %s --check-prefixes=CHECK,AARCH64
; RUN: %{riscv64-llc} -O0 %s -o - | FileCheck %s --check-prefix=ANY
; RUN: %{riscv64-llc} -global-isel %s -o - | FileCheck %s --check-prefix=ANY
; RUN: %{aarch64-llc} -global-isel %s -o - | FileCheck %s --check-prefix=ANY
; RUN: %{aarch64-llc} -O0 -global-isel-abort=1 %s -o - | FileCheck %s --check-prefix=ANY
; RUN: %{aarch64-llc} -O0 -fast-isel %s -o - | FileCheck %s --check-prefix=ANY

; ANY-NOT: llvm.regvault
; ANY: creak
; ANY-NOT: llvm.regvault
; ANY: crdbk
; ANY-NOT: llvm.regvault

declare i64 @llvm.regvault.encrypt(i64, i64, i32 immarg, i32 immarg, i32 immarg) memory(none) nounwind
declare i64 @llvm.regvault.decrypt(i64, i64, i32 immarg, i32 immarg, i32 immarg) memory(none) nounwind

; CHECK-LABEL: stays_a_leaf:
; CHECK-NEXT:   %bb.0:
; RISCV-NEXT:   creak a0, a0, a1, 0, 7
; AARCH64-NEXT: creak x0, x1, #0, #7
; CHECK-NEXT:   ret
define i64 @stays_a_leaf(i64 %value, i64 %tweak) nounwind {
  %cipher = tail call i64 @llvm.regvault.encrypt(i64 %value, i64 %tweak, i32 2, i32 0, i32 7)
  ret i64 %cipher
}

; CHECK-LABEL: result_is_known_to_be_narrow:
; CHECK:      crdbk {{.*}}0, {{#?}}3
; CHECK-NEXT: ret
define i64 @result_is_known_to_be_narrow(i64 %cipher, i64 %tweak) nounwind {
  %plain = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 %tweak, i32 3, i32 0, i32 3)
  %low = and i64 %plain, 4294967295
  ret i64 %low
}

; CHECK-LABEL: operand_needs_no_extension:
; CHECK-NOT: {{slli|mov|0xffffffff}}
; CHECK:     crebk {{.*}}0, {{#?}}3
define i64 @operand_needs_no_extension(i32 %value, i64 %tweak) nounwind {
  %wide = zext i32 %value to i64
  %cipher = call i64 @llvm.regvault.encrypt(i64 %wide, i64 %tweak, i32 3, i32 0, i32 3)
  ret i64 %cipher
}

; CHECK-LABEL: checked_decryption_is_not_speculated:
; CHECK-NOT: crdbk
; CHECK:     {{beqz|bnez|cbz|cbnz|b\.eq|b\.ne}}
; CHECK:     crdbk
define i64 @checked_decryption_is_not_speculated(i64 %cipher, i64 %tweak, i64 %valid) nounwind {
entry:
  %skip = icmp eq i64 %valid, 0
  br i1 %skip, label %done, label %decrypt
decrypt:
  %plain = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 %tweak, i32 3, i32 4, i32 7)
  br label %done
done:
  %result = phi i64 [ %tweak, %entry ], [ %plain, %decrypt ]
  ret i64 %result
}

; SPDX-License-Identifier: MIT
; RUN: %{riscv64-llc} -O0 -stop-after=finalize-isel %s -o - | FileCheck %s
; RUN: %{aarch64-llc} -O0 -stop-after=finalize-isel %s -o - | FileCheck %s
;
; Only the variables that receive a secret leave the stack.

; CHECK-LABEL: define i64 @function
; CHECK-NEXT:  %ordinary = alloca
; CHECK-NOT:   alloca
; CHECK:       ret i64

declare i64 @llvm.regvault.encrypt(i64, i64, i32, i32, i32)
declare i64 @llvm.regvault.decrypt(i64, i64, i32, i32, i32)

define i64 @function(i64 %cipher, i32 %argument) noinline optnone "regvault-spill"="true" {
  %ordinary = alloca i64
  %decrypted = alloca i64
  %copy = alloca { i32, i32 }
  %to_encrypt = alloca i32
  store i64 %cipher, ptr %ordinary
  store i32 %argument, ptr %to_encrypt

  %secret = call i64 @llvm.regvault.decrypt(i64 %cipher, i64 0, i32 3, i32 0, i32 7)
  store i64 %secret, ptr %decrypted
  call void @llvm.memcpy(ptr %copy, ptr %decrypted, i64 8, i1 false)

  %narrow = load i32, ptr %to_encrypt
  %wide = zext i32 %narrow to i64
  %result = call i64 @llvm.regvault.encrypt(i64 %wide, i64 0, i32 3, i32 0, i32 3)
  ret i64 %result
}

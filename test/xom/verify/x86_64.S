// SPDX-License-Identifier: MIT
// Stubs that keep the rules, and a mutant for each way to break one.
// RUN: clang --target=x86_64-linux-gnu -c %s -o %t.o
// RUN: not xomgen verify %t.o | FileCheck %s --implicit-check-not=error:

#define ARCH 1
#define FEATURES 0
#include "Inputs/template.inc"

.macro key
	site 2, 2
	movabsq $0, %rax
	vmovq %rax, %xmm0
.endm
.macro finish
	vzeroall
	xorl %ecx, %ecx
	xorl %eax, %eax
	ret
.endm

// CHECK: declassified_template: passed
keyed declassified, "1: vpxor (%rsi), %xmm0, %xmm1", "declassify VECTOR, 1, 16", \
	"vmovdqu %xmm1, (%rdi)", "decq %rdx", "jnz 1b"
// CHECK: public_frame_template: passed
keyed public_frame, "pushq %rbp", "movq %rsp, %rbp", "andq $-32, %rsp", "movq %rdi, (%rsp)", \
	"movq %rbp, %rsp", "popq %rbp"
// CHECK: public_zero_flag_template: passed
keyed public_zero_flag, "1: addq %rax, %rcx", "decq %rdx", "jnz 1b"
// CHECK: public_low_byte_template: passed
keyed public_low_byte, "testq %rdx, %rdx", "setne %al", "movl %eax, %ecx", "testb %cl, %cl", "jz 1f", "1:"
// CHECK: zero_idiom_template: passed
keyed zero_idiom, "vpxor %xmm0, %xmm0, %xmm1", "vmovdqu %ymm1, (%rdi)"

// CHECK: store_template+{{.*}}: error: memory receives the secret in vector register 1: vmovdqu %xmm1, (%rdi) [store]
keyed store, "vpxor (%rsi), %xmm0, %xmm1", "vmovdqu %xmm1, (%rdi)"
// CHECK: update_template+{{.*}}: error: {{.*}} [store]
keyed update, "xorq %rax, (%rdi)"
// CHECK: upper_lane_template+{{.*}}: error: {{.*}} [store]
keyed upper_lane, "vinserti128 $1, %xmm0, %ymm0, %ymm1", "declassify VECTOR, 1, 16", \
	"vmovdqu %ymm1, (%rdi)"
// CHECK: second_round_template+{{.*}}: error: {{.*}} [store]
keyed second_round, "1: movq %rcx, (%rdi)", "movq %rax, %rcx", "decq %rdx", "jnz 1b"
// CHECK: one_path_template+{{.*}}: error: {{.*}} [store]
keyed one_path, "testq %rdx, %rdx", "jz 1f", "xorl %eax, %eax", "1: movq %rax, (%rdi)"
// CHECK: selected_template+{{.*}}: error: {{.*}} [store]
keyed selected, "cmpq %rax, %rdx", "cmovbq %rsi, %rcx", "movq %rcx, (%rdi)"
// CHECK: classified_template+{{.*}}: error: {{.*}} [store]
keyed classified, "movq (%rsi), %rcx", "classify GENERAL, 1", "movq %rcx, (%rdi)"

// CHECK: spill_template+{{.*}}: error: the stack receives the secret in rax: {{.*}} [spill]
keyed spill, "movq %rax, -8(%rsp)"
// CHECK: push_template+{{.*}}: error: {{.*}} [spill]
keyed push, "pushq %rax", "popq %rax"
// CHECK: classified_late_template+{{.*}}: error: rcx becomes a secret after passing through the stack{{.*}} [spill]
keyed classified_late, "movq -8(%rsp), %rcx", "classify GENERAL, 1"

// CHECK: branch_template+{{.*}}: error: a branch depends on the secret in the flags: {{.*}} [branch]
keyed branch, "testq %rax, %rax", "jz 1f", "1:"
// CHECK: stale_upper_bytes_template+{{.*}}: error: {{.*}} [branch]
keyed stale_upper_bytes, "movb $0, %al", "movl %eax, %ecx", "andl %edx, %ecx", "jz 1f", "1:"
// CHECK: kept_carry_template+{{.*}}: error: {{.*}} [branch]
keyed kept_carry, "addq %rax, %rcx", "decq %rdx", "jc 1f", "1:"
// CHECK: table_template+{{.*}}: error: an address depends on the secret in rax: {{.*}} [address]
keyed table, "movzbl (%rsi,%rax), %ecx"
// CHECK: prefetch_template+{{.*}}: error: {{.*}} [address]
keyed prefetch, "prefetcht0 (%rax)"
// CHECK: gather_template+{{.*}}: error: {{.*}} [address]
keyed gather, "vpgatherdd %xmm2, (%rsi,%xmm0), %xmm1"
// CHECK: mask_template+{{.*}}: error: {{.*}} [address]
keyed mask, "kmovq %rax, %k1", "vmovdqu8 (%rsi), %xmm1{%k1}{z}", "kxorq %k1, %k1, %k1"
// CHECK: divide_template+{{.*}}: error: {{.*}} [timing]
keyed divide, "divq %rcx", "xorl %edx, %edx"
// CHECK: float_template+{{.*}}: error: {{.*}} [timing]
keyed float, "vmulpd %xmm0, %xmm0, %xmm1"

// CHECK: left_general_template+{{.*}}: error: returns with secrets in r8: retq [wipe]
keyed left_general, "movq %rax, %r8"
// CHECK: left_upper_bytes_template+{{.*}}: error: returns with secrets in r8: retq [wipe]
keyed left_upper_bytes, "movq %rax, %r8", "movw $0, %r8w"
// CHECK: left_high_vector_template+{{.*}}: error: returns with secrets in vector register 16: retq [wipe]
keyed left_high_vector, "vmovdqa64 %xmm0, %xmm16"
// CHECK: left_lane_template+{{.*}}: error: returns with secrets in vector register 0: retq [wipe]
keyed left_lane, "vpbroadcastq %xmm0, %ymm0", "pxor %xmm0, %xmm0", "xorl %eax, %eax", ret
// CHECK: left_flags_template+{{.*}}: error: returns with secrets in the flags: retq [wipe]
keyed left_flags, vzeroall, "cmpq %rax, %rdx", "movl $0, %eax", ret

// CHECK: call_template+{{.*}}: error: {{.*}} [call]
keyed call, "call 1f", "1:"
// CHECK: indirect_template+{{.*}}: error: {{.*}} [indirect]
keyed indirect, "jmp *%rdi"
// CHECK: pushed_return_template+{{.*}}: error: {{.*}} [indirect]
keyed pushed_return, "pushq %rdi"
// CHECK: pool_template+{{.*}}: error: {{.*}} [constant]
keyed pool, "vpshufb 64(%rip), %xmm0, %xmm0"
// CHECK: absolute_template+{{.*}}: error: {{.*}} [constant]
keyed absolute, "movq 4096, %rcx"
// CHECK: system_call_template+{{.*}}: error: {{.*}} [instruction]
keyed system_call, syscall
// CHECK: save_state_template+{{.*}}: error: {{.*}} [instruction]
keyed save_state, "fxsave64 (%rdi)"
// CHECK: unlock_template+{{.*}}: error: {{.*}} [instruction]
keyed unlock, wrpkru
// CHECK: into_immediate_template+{{.*}}: error: branches to no instruction of the stub{{.*}} [control]
keyed into_immediate, "jmp 90b + 2"
// CHECK: out_of_stub_template+{{.*}}: error: {{.*}} [control]
keyed out_of_stub, "jmp 90b - 16"
// CHECK: too_large_template+{{.*}}: error: the code is larger than a page [size]
keyed too_large, ".fill 4096, 1, 0x90"
// CHECK: short_immediate_template+{{.*}}: error: not the fixed sequence for a key immediate{{.*}} [site]
keyed short_immediate, "site 2, 1", "movl $0, %ecx"
// CHECK: beyond_key_template+{{.*}}: error: takes bytes from beyond the key{{.*}} [site]
keyed beyond_key, "site 2, 2, 12", "movabsq $0, %rcx"
// CHECK: no_register_template+{{.*}}: error: {{.*}} [point]
keyed no_register, "declassify VECTOR, 32"

// CHECK: no_return_template+{{.*}}: error: runs off the end of the stub{{.*}} [control]
stub no_return
	key
end
// CHECK: bad_entry_template+{{.*}}: error: the entry is not an instruction{{.*}} [control]
stub bad_entry, entry=2
	key
	finish
end
// A key that is built in must not reach the report.
// CHECK: built_in_key_template+{{.*}}: error: not the fixed sequence for a key immediate [site]
stub built_in_key, flags=4
	site 2, 3
	movabsq $0x1122334455667788, %rax
	finish
end

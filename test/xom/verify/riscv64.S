// SPDX-License-Identifier: MIT
// Stubs that keep the rules, and a mutant for each way to break one.
// RUN: clang --target=riscv64-linux-gnu -march=rv64gcv_zbb_zvkned -mno-relax -c %s -o %t.o
// RUN: not xomgen verify %t.o | FileCheck %s --implicit-check-not=error:

#define ARCH 3
#define FEATURES 0x8400 /* v, zvkned */
#include "Inputs/template.inc"

.macro key
	site 5
	.option push
	.option norvc
	lui t0, 0
	addiw t0, t0, 0
	.option pop
	vsetivli zero, 4, e32, m1, ta, ma
	vmv.v.x v8, t0
.endm
.macro finish
	vsetvli t1, zero, e8, m8, ta, ma
	vmv.v.i v0, 0
	vmv.v.i v8, 0
	li t0, 0
	ret
.endm

// CHECK: declassified_template: passed
keyed declassified, "1: vle32.v v9, (a1)", "vaesem.vs v9, v8", "declassify VECTOR, 9, 0", \
	"vse32.v v9, (a0)", "addi a2, a2, -1", "bnez a2, 1b"
// CHECK: any_length_template: passed
keyed any_length, "vsetvli a3, a2, e32, m2, ta, ma", "vle32.v v10, (a1)", "vaesem.vs v10, v8", \
	"declassify VECTOR, 10, 0, 2", "vsetvli zero, zero, e32, m2, tu, ma", "vse32.v v10, (a0)"
// CHECK: sized_group_template: passed
keyed sized_group, "vsetivli zero, 8, e32, m2, ta, ma", "vmv.v.x v8, t0", "vsetivli zero, 1, e8, m1, ta, ma", \
	"declassify VECTOR, 8, 32, 2", "vsetivli zero, 8, e32, m2, ta, ma", "vse32.v v8, (a0)"
// CHECK: public_frame_template: passed
keyed public_frame, "addi sp, sp, -16", "sd s1, 0(sp)", "ld s1, 0(sp)", "addi sp, sp, 16"
// CHECK: public_in_float_template: passed
keyed public_in_float, "1: fmv.d.x ft0, a2", "fmv.x.d t1, ft0", "bnez t1, 1b"

// CHECK: store_template+{{.*}}: error: memory receives the secret in x5: sd t0, 0(a0) [store]
keyed store, "sd t0, 0(a0)"
// CHECK: in_place_round_template+{{.*}}: error: {{.*}} [store]
keyed in_place_round, "vaesem.vs v8, v9", "vse32.v v8, (a0)"
// CHECK: in_group_template+{{.*}}: error: {{.*}} v9{{.*}} [store]
keyed in_group, "vmv1r.v v9, v8", "vmv.v.i v8, 0", "vsetivli zero, 8, e32, m2, ta, ma", \
	"vse32.v v8, (a0)"
// CHECK: longer_store_template+{{.*}}: error: {{.*}} [store]
keyed longer_store, "vsetvli zero, a2, e32, m1, ta, ma", "declassify VECTOR, 8, 0", \
	"vsetvli zero, a3, e32, m1, ta, ma", "vse32.v v8, (a0)"
// CHECK: masked_off_template+{{.*}}: error: {{.*}} [store]
keyed masked_off, "vle32.v v8, (a1), v0.t", "vse32.v v8, (a0)"
// CHECK: slid_from_tail_template+{{.*}}: error: {{.*}} [store]
keyed slid_from_tail, "vsetivli zero, 2, e32, m1, tu, ma", "vmv.v.i v8, 0", \
	"vslidedown.vi v9, v8, 2", "vse32.v v9, (a0)"
// CHECK: spill_template+{{.*}}: error: {{.*}} [spill]
keyed spill, "sd t0, 8(sp)"
// CHECK: vector_spill_template+{{.*}}: error: {{.*}} [spill]
keyed vector_spill, "vs1r.v v8, (sp)"
// CHECK: branch_template+{{.*}}: error: {{.*}} [branch]
keyed branch, "beq t0, a2, 1f", "1:"
// CHECK: table_template+{{.*}}: error: {{.*}} [address]
keyed table, "add t1, a1, t0", "lbu t1, 0(t1)"
// CHECK: gather_template+{{.*}}: error: {{.*}} [address]
keyed gather, "vluxei32.v v9, (a1), v8"
// CHECK: mask_template+{{.*}}: error: {{.*}} [address]
keyed mask, "vmseq.vi v0, v8, 0", "vse32.v v9, (a0), v0.t"
// CHECK: divide_template+{{.*}}: error: {{.*}} [timing]
keyed divide, "remu t1, t0, a2"
// CHECK: length_template+{{.*}}: error: {{.*}} [timing]
keyed length, "vsetvli zero, t0, e8, m1, ta, ma"
// CHECK: left_general_template+{{.*}}: error: returns with secrets in x15: ret [wipe]
keyed left_general, "mv a5, t0"
// Only hardware with registers of more than 128 bits leaves anything here.
// CHECK: left_tail_template+{{.*}}: error: returns with secrets in v16: ret [wipe]
keyed left_tail, "vsetvli t1, zero, e32, m1, ta, ma", "vmv.v.x v16, t0", \
	"vsetivli zero, 4, e32, m1, ta, ma", "vmv.v.i v16, 0"
// CHECK: saturated_template+{{.*}}: error: returns with secrets in vxsat: ret [wipe]
keyed saturated, "vsaddu.vv v9, v8, v8"
// CHECK: call_template+{{.*}}: error: {{.*}} [call]
keyed call, "jal 1f", "1:"
// CHECK: indirect_template+{{.*}}: error: {{.*}} [indirect]
keyed indirect, "jr a1"
// CHECK: other_return_template+{{.*}}: error: {{.*}} [indirect]
keyed other_return, "jr t2"
// CHECK: pool_template+{{.*}}: error: {{.*}} [constant]
keyed pool, "auipc t1, 0", "ld t1, 64(t1)"
// CHECK: system_call_template+{{.*}}: error: {{.*}} [instruction]
keyed system_call, ecall
// CHECK: undeclared_template+{{.*}}: error: {{.*}} feature that is not declared [instruction]
keyed undeclared, "rev8 t1, t0"
// CHECK: too_large_template+{{.*}}: error: {{.*}} [size]
keyed too_large, ".fill 1024, 4, 0x13"
// CHECK: short_sequence_template+{{.*}}: error: {{.*}} [site]
keyed short_sequence, "site 5", "li t1, 0"
// CHECK: link_register_template+{{.*}}: error: writes x1, which register clearing relies on{{.*}} [restart]
keyed link_register, "mv ra, a1"
// CHECK: in_float_template+{{.*}}: error: register clearing would miss the secret in f0{{.*}} [restart]
keyed in_float, "fmv.d.x ft0, t0", "fmv.d.x ft0, zero"
// CHECK: from_float_template+{{.*}}: error: x6 becomes a secret after passing through a float{{.*}} [restart]
keyed from_float, "fmv.x.d t1, ft0", "classify GENERAL, 6", "li t1, 0"
// CHECK: reloaded_counter_template+{{.*}}: error: x9 is used after it came from the stack: bnez {{.*}} [stack]
keyed reloaded_counter, "1: ld s1, 0(sp)", "bnez s1, 1b"
// CHECK: reloaded_pointer_template+{{.*}}: error: x9 is used after {{.*}} [stack]
keyed reloaded_pointer, "beqz a2, 1f", "ld s1, 0(sp)", "1: sd zero, 0(s1)"
// CHECK: reloaded_result_template+{{.*}}: error: x10 is loaded from the stack, and is not callee-saved{{.*}} [stack]
keyed reloaded_result, "ld a0, 0(sp)"
// CHECK: reloaded_vector_template+{{.*}}: error: v9 is loaded from the stack{{.*}} [stack]
keyed reloaded_vector, "vle32.v v9, (sp)"
// CHECK: local_array_template+{{.*}}: error: x2, the stack pointer, is copied{{.*}} [stack]
keyed local_array, "addi t1, sp, 8", "ld t1, 0(t1)"

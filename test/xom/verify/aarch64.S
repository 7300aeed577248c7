// SPDX-License-Identifier: MIT
// Stubs that keep the rules, and a mutant for each way to break one.
// RUN: clang --target=aarch64-linux-gnu -march=armv8-a+aes+sha2 -c %s -o %t.o
// RUN: not xomgen verify %t.o | FileCheck %s --implicit-check-not=error:

#define ARCH 2
#define FEATURES 1 /* aes */
#include "Inputs/template.inc"

.macro key
	site 3
	movz w8, 0
	movk w8, 0, lsl 16
	dup v0.4s, w8
.endm
.macro finish
	movi v0.2d, 0
	movi v1.2d, 0
	mov x8, xzr
	mov x9, xzr
	cmp xzr, xzr
	ret
.endm

// CHECK: declassified_template: passed
keyed declassified, "1: ldr q1, [x1], 16", "aese v1.16b, v0.16b", "declassify VECTOR, 1, 16", \
	"str q1, [x0], 16", "subs x2, x2, 1", "b.ne 1b"
// CHECK: public_frame_template: passed
keyed public_frame, "stp x19, x20, [sp, -16]!", "ldp x19, x20, [sp], 16"
// CHECK: lane_load_template: passed
keyed lane_load, "ld1 {v0.s}[1], [x1], 4", "ldr x9, [x1]"

// CHECK: store_template+{{.*}}: error: memory receives the secret in v0: str q0, [x0] [store]
keyed store, "str q0, [x0]"
// CHECK: store_pair_template+{{.*}}: error: {{.*}} x8{{.*}} [store]
keyed store_pair, "stp x1, x8, [x0]"
// CHECK: store_list_template+{{.*}}: error: {{.*}} v0{{.*}} [store]
keyed store_list, "st1 {v31.16b, v0.16b}, [x0]"
// CHECK: other_lane_template+{{.*}}: error: {{.*}} [store]
keyed other_lane, "mov v0.d[0], x1", "str q0, [x0]"
// CHECK: selected_template+{{.*}}: error: {{.*}} [store]
keyed selected, "cmp x8, x2", "cset x9, eq", "str x9, [x0]"
// CHECK: spill_template+{{.*}}: error: {{.*}} [spill]
keyed spill, "str x8, [sp, -16]!", "add sp, sp, 16"
// CHECK: branch_template+{{.*}}: error: {{.*}} [branch]
keyed branch, "cmp x8, x2", "b.eq 1f", "1:"
// CHECK: bit_branch_template+{{.*}}: error: {{.*}} [branch]
keyed bit_branch, "tbz w8, 3, 1f", "1:"
// CHECK: table_template+{{.*}}: error: {{.*}} [address]
keyed table, "ldrb w9, [x1, x8]"
// CHECK: prefetch_template+{{.*}}: error: {{.*}} [address]
keyed prefetch, "prfm pldl1keep, [x8]"
// CHECK: divide_template+{{.*}}: error: {{.*}} [timing]
keyed divide, "udiv x9, x8, x2"
// CHECK: left_vector_template+{{.*}}: error: returns with secrets in v17: ret [wipe]
keyed left_vector, "mov v17.16b, v0.16b"
// CHECK: left_flags_template+{{.*}}: error: returns with secrets in the flags: ret [wipe]
keyed left_flags, "cmp x8, x2", "mov x8, xzr", "movi v0.2d, 0", ret
// CHECK: saturated_template+{{.*}}: error: returns with secrets in the flags: ret [wipe]
keyed saturated, "uqadd v1.4s, v0.4s, v0.4s"
// CHECK: call_template+{{.*}}: error: {{.*}} [call]
keyed call, "bl 1f", "1:"
// CHECK: indirect_template+{{.*}}: error: {{.*}} [indirect]
keyed indirect, "br x1"
// CHECK: other_return_template+{{.*}}: error: {{.*}} [indirect]
keyed other_return, "ret x1"
// CHECK: pool_template+{{.*}}: error: {{.*}} [constant]
keyed pool, "ldr q1, 1f", "1:"
// CHECK: own_address_template+{{.*}}: error: {{.*}} [constant]
keyed own_address, "adr x9, 1f", "1:"
// CHECK: system_register_template+{{.*}}: error: {{.*}} [instruction]
keyed system_register, "msr tpidr_el0, x8"
// CHECK: undeclared_template+{{.*}}: error: {{.*}} feature that is not declared [instruction]
keyed undeclared, "sha256su0 v1.4s, v0.4s"
// CHECK: too_large_template+{{.*}}: error: {{.*}} [size]
keyed too_large, ".fill 1024, 4, 0xd503201f"
// CHECK: short_sequence_template+{{.*}}: error: {{.*}} [site]
keyed short_sequence, "site 4", "movz x9, 0", "movk x9, 0, lsl 16"
// CHECK: link_register_template+{{.*}}: error: writes x30, which register clearing relies on{{.*}} [restart]
keyed link_register, "mov x30, x1"
// CHECK: secret_stack_pointer_template+{{.*}}: error: register clearing would miss{{.*}} [restart]
keyed secret_stack_pointer, "mov x10, sp", "mov sp, x8", "mov sp, x10"

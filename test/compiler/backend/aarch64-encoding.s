// SPDX-License-Identifier: MIT
// RUN: llvm-mc -triple=aarch64 -mattr=+regvault -show-encoding %s | FileCheck %s --check-prefixes=CHECK,BYTES
// RUN: clang --target=aarch64 -march=armv8-a+regvault -c %s -o %t.o
// RUN: llvm-objdump -d --no-print-imm-hex %t.o | FileCheck %s
// RUN: echo '.arch_extension regvault; .include "%s"' | llvm-mc -triple=aarch64 | FileCheck %s
// RUN: not llvm-mc -triple=aarch64 %s 2>&1 | FileCheck %s --check-prefix=OFF

// OFF: error: instruction requires: regvault
// CHECK: cretk x30, sp, #0, #7
// BYTES-SAME: [0xfe,0xe3,0xc7,0xda]
cretk x30, sp, #0, #7
// CHECK: crdak x0, x1, #0, #0
// BYTES-SAME: [0x20,0xe8,0xd0,0xda]
crdak x0, x1, #0, #0
// CHECK: crdbk x2, x3, #4, #7
// BYTES-SAME: [0x62,0xec,0xdb,0xda]
crdbk x2, x3, 4, 7
// CHECK: crefk xzr, x30, #7, #7
// BYTES-SAME: [0xdf,0xff,0xc8,0xda]
crefk xzr, x30, #7, #7

// OFF: error: expected writable system register or pstate
// CHECK: msr CRTKEYLO_EL1, x0
// BYTES-SAME: [0x00,0xb8,0x18,0xd5]
msr crtkeylo_el1, x0

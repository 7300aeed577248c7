# SPDX-License-Identifier: MIT
# RUN: llvm-mc -triple=riscv64 -mattr=+xregvault -show-encoding %s | FileCheck %s --check-prefixes=CHECK,BYTES
# RUN: clang --target=riscv64 -march=rv64gc_xregvault -c %s -o %t.o
# RUN: llvm-objdump -d --no-print-imm-hex %t.o | FileCheck %s
# RUN: not llvm-mc -triple=riscv64 %s 2>&1 | FileCheck %s --check-prefix=OFF

# OFF: error: instruction requires the following: 'XRegVault'
# CHECK: cretk ra, ra, sp, 0, 7
# BYTES-SAME: [0xab,0x80,0x20,0xe0]
cretk ra, ra, sp, 0, 7
# CHECK: crdtk ra, ra, sp, 0, 7
# BYTES-SAME: [0xab,0x80,0x20,0xe2]
crdtk ra, ra, sp, 0, 7
# CHECK: cremk zero, zero, zero, 0, 0
# BYTES-SAME: [0x2b,0x10,0x00,0x00]
cremk x0, x0, x0, 0, 0
# CHECK: crdbk a0, a1, a2, 4, 7
# BYTES-SAME: [0x2b,0xb5,0xc5,0xf2]
crdbk a0, a1, a2, 4, 7
# CHECK: crdfk t6, t6, t6, 7, 7
# BYTES-SAME: [0xab,0xff,0xff,0xff]
crdfk t6, t6, t6, 7, 7

# OFF: error: system register 'mcrmkeyl' requires 'xregvault' to be enabled
# CHECK: csrw mcrmkeyl, a0
# BYTES-SAME: [0x73,0x10,0x05,0x7f]
csrw mcrmkeyl, a0
# CHECK: csrw scrfkeyh, a0
# BYTES-SAME: [0x73,0x10,0xd5,0x5f]
csrw 0x5fd, a0

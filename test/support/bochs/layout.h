// SPDX-License-Identifier: MIT
// Physical memory, which is mapped at the same addresses.

#ifndef BOCHS_LAYOUT_H
#define BOCHS_LAYOUT_H

#define TOP_LEVEL 0x1000
#define THIRD_LEVEL 0x2000
#define DIRECTORY 0x3000
#define KERNEL_STACK 0x8000
#define ROM 0xf0000
#define PAGE_TABLES 0x100000
// The program is linked for addresses from 2 MiB up to its stack.
#define PROGRAM_STACK 0x2fff000
#define HEAP 0x3000000
#define DISK_COPY 0x8000000
#define MEMORY_END 0x10000000

#endif

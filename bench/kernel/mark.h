/* SPDX-License-Identifier: MIT */
/* Instructions that do nothing, with which a guest signals to the plugin. */
#ifndef BENCH_MARK_H
#define BENCH_MARK_H

#define MARK_RISCV 0x5a502013   /* slti zero, zero, 0x5a5 */
#define MARK_AARCH64 0xd280b4bf /* mov xzr, #0x5a5 */

static inline void mark(void) {
#ifdef __riscv
  __asm__ volatile(".insn %0" : : "i"(MARK_RISCV) : "memory");
#else
  __asm__ volatile(".inst %c0" : : "i"((unsigned long)MARK_AARCH64) : "memory");
#endif
}

#endif

/* SPDX-License-Identifier: MIT */
/*
 * Calling a stub, and restarting it after register clearing.
 *
 * On AArch64 and RISC-V, a kernel or hypervisor that interrupts a stub may
 * clear it:
 *
 *   1. zero the flags, the vector registers, and the general registers outside
 *      XOM_*_KEPT;
 *   2. set the program counter to the return address (x30 or ra).
 *
 * That is the same for every stub and instruction, and nothing resumes inside a
 * stub. The caller sees that a callee-saved register has become zero, and calls
 * again. A stub is otherwise an ordinary C function, which spends nothing on
 * this.
 */
#ifndef XOM_CALL_H
#define XOM_CALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Masks by register number. xomgen allocates none of them, and no RISC-V float
 * holds a secret. */
#define XOM_AARCH64_KEPT (1u << 29 | 1u << 30 | 1u << 31) /* x29, x30, sp */
#define XOM_RISCV64_KEPT                                                       \
  (1u << 1 | 1u << 2 | 1u << 3 | 1u << 4 | 1u << 8) /* ra, sp, gp, tp, s0 */

/*
 * Where XOM_RESTARTS is 1, no output of a call may overlap an input, and a call
 * should cover at most XOM_PIECE_SIZE bytes, since a restart loses all its
 * work.
 */
#if defined(__aarch64__) || defined(__riscv)
#define XOM_RESTARTS 1
#define XOM_PIECE_SIZE ((size_t)4096)
#else
#define XOM_RESTARTS 0
#define XOM_PIECE_SIZE (SIZE_MAX / 2 + 1)
#endif

/* Room for xom_stable_input's copy of one piece. */
#define XOM_COPY_SIZE (XOM_RESTARTS ? XOM_PIECE_SIZE : 1)

/* For work in place: returns `in`, or `copy` filled from it if a restart could
 * find it changed. */
static inline const void *xom_stable_input(const void *in, const void *out,
                                           size_t size, void *copy) {
  uintptr_t distance = (uintptr_t)in - (uintptr_t)out;
  if (XOM_RESTARTS && (distance < size || -distance < size))
    return __builtin_memcpy(copy, in, size);
  return in;
}

/* Runs a stub once. Returns false if it was cleared: its outputs are then
 * incomplete. */
__attribute__((
    no_sanitize("undefined"))) /* It would read the code to find its type. */
static inline bool
xom_try_call(const void *entry, uint64_t *result, uint64_t a, uint64_t b,
             uint64_t c, uint64_t d, uint64_t e, uint64_t f) {
#if defined(__aarch64__)
  register uint64_t x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                       x2 __asm__("x2") = c;
  register uint64_t x3 __asm__("x3") = d, x4 __asm__("x4") = e,
                       x5 __asm__("x5") = f;
  register const void *target __asm__("x6") = entry;
  register uint64_t finished __asm__("x20") = 1;
  /* x19 is saved by hand, as a compiler may need it for a base pointer. */
  __asm__ volatile("stp x29, x19, [sp, #-16]!\n\t"
                   "mov x29, sp\n\t"
                   "blr x6\n\t"
                   "mov sp, x29\n\t"
                   "ldp x29, x19, [sp], #16"
                   : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3), "+r"(x4), "+r"(x5),
                     "+r"(target), "+r"(finished)
                   :
                   : "memory", "cc", "x7", "x8", "x9", "x10", "x11", "x12",
                     "x13", "x14", "x15", "x16", "x17", "x18", "x21", "x22",
                     "x23", "x24", "x25", "x26", "x27", "x28", "x30", "v0",
                     "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9",
                     "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17",
                     "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25",
                     "v26", "v27", "v28", "v29", "v30", "v31");
  *result = x0;
  return finished;
#elif defined(__riscv)
  register uint64_t a0 __asm__("a0") = a, a1 __asm__("a1") = b,
                       a2 __asm__("a2") = c;
  register uint64_t a3 __asm__("a3") = d, a4 __asm__("a4") = e,
                       a5 __asm__("a5") = f;
  register const void *target __asm__("a6") = entry;
  register uint64_t finished __asm__("s2") = 1;
  /* s1 is saved by hand, as a compiler may need it for a base pointer. */
  __asm__ volatile("addi sp, sp, -16\n\t"
                   "sd s0, 0(sp)\n\t"
                   "sd s1, 8(sp)\n\t"
                   "mv s0, sp\n\t"
                   "jalr a6\n\t"
                   "mv sp, s0\n\t"
                   "ld s0, 0(sp)\n\t"
                   "ld s1, 8(sp)\n\t"
                   "addi sp, sp, 16"
                   : "+r"(a0), "+r"(a1), "+r"(a2), "+r"(a3), "+r"(a4), "+r"(a5),
                     "+r"(target), "+r"(finished)
                   :
                   : "memory", "ra", "a7", "t0", "t1", "t2", "t3", "t4", "t5",
                     "t6", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10",
                     "s11", "f0", "f1", "f2", "f3", "f4", "f5", "f6", "f7",
                     "f8", "f9", "f10", "f11", "f12", "f13", "f14", "f15",
                     "f16", "f17", "f18", "f19", "f20", "f21", "f22", "f23",
                     "f24", "f25", "f26", "f27", "f28", "f29", "f30", "f31"
/* Clang can turn vectors on for one function. GCC 12 has no name for them. */
#if defined(__riscv_vector) || defined(__clang__)
                     ,
                     "vl", "vtype", "v0", "v1", "v2", "v3", "v4", "v5", "v6",
                     "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15",
                     "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23",
                     "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31"
#endif
  );
  *result = a0;
  return finished;
#else
  typedef uint64_t stub(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                        uint64_t);
  *result = ((stub *)(uintptr_t)entry)(a, b, c, d, e, f);
  return true;
#endif
}

/* Runs a stub until it finishes. The header that xomgen writes has a typed form
 * for each stub. */
static inline uint64_t xom_call(const void *entry, uint64_t a, uint64_t b,
                                uint64_t c, uint64_t d, uint64_t e,
                                uint64_t f) {
  uint64_t result;
  while (!xom_try_call(entry, &result, a, b, c, d, e, f))
    continue;
  return result;
}

#endif

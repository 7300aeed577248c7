// SPDX-License-Identifier: MIT
// Inline assembly keeps the same rules as C, and breaks them at its own line.
//
// RUN: %{refuses}
// REDEFINE: %{arch} = aarch64
// RUN: %{refuses}
// REDEFINE: %{arch} = riscv64
// RUN: %{refuses}

#include <xom/stub.h>

#if defined(__x86_64__)
#define COPY "mov %1, %0"
#define STORE "mov %0, (%1)"
#define SYSTEM_CALL "syscall"
#define JUMP "jmp *%0"
#define HIDE "mov %0, %%r11"
#elif defined(__aarch64__)
#define COPY "mov %0, %1"
#define STORE "str %0, [%1]"
#define SYSTEM_CALL "svc 0"
#define JUMP "br %0"
#define HIDE "mov x15, %0"
#else
#define COPY "mv %0, %1"
#define STORE "sd %0, (%1)"
#define SYSTEM_CALL "ecall"
#define JUMP "jr %0"
#define HIDE "mv t6, %0"
#endif

XOM_STUB(8) void copied(uint64_t *out) {
  uint64_t copy;
  __asm__(COPY : "=r"(copy) : "r"(xom_secret64(0)));
  // CHECK: assembly.c:[[@LINE+1]]:{{.*}} error: a secret is stored
  *out = copy;
}

static void store(uintptr_t address, uint64_t value) {
  // CHECK: assembly.c:[[@LINE+1]]:{{.*}} error: in the machine code, memory receives the secret {{.*}} [store]
  __asm__ volatile(STORE : : "r"(value), "r"(address));
}
// CHECK-NEXT: assembly.c:[[@LINE+1]]:{{.*}} note: inlined from here
XOM_STUB(8) void stored(uintptr_t address) { store(address, xom_secret64(0)); }

XOM_STUB(0) void system_call(void) {
  // CHECK: assembly.c:[[@LINE+1]]:{{.*}} error: in the machine code, {{.*}}: {{syscall|svc|ecall}}
  __asm__ volatile(SYSTEM_CALL);
}

XOM_STUB(0) void jump(uintptr_t address) {
  // CHECK: assembly.c:[[@LINE+1]]:{{.*}} error: in the machine code, an indirect branch
  __asm__ volatile(JUMP : : "r"(address));
}

// CHECK: assembly.c:[[@LINE+3]]:{{.*}} error: in the machine code, returns with secrets in {{r11|x15|x31}}
XOM_STUB(8) void hidden(void) {
  __asm__ volatile(HIDE : : "r"(xom_secret64(0)));
}

XOM_STUB(0) void memory_operand(uint64_t *out) {
  // CHECK: assembly.c:[[@LINE+1]]:{{.*}} error: inline assembly in a stub cannot have memory operands
  __asm__ volatile("" : "=m"(*out));
}

// CHECK: assembly.c:[[@LINE+1]]: error: the stub refers to a symbol outside itself
XOM_STUB(0) void symbol(void) { __asm__ volatile(".quad elsewhere"); }

// CHECK: assembly.c:[[@LINE+1]]: error: a stub cannot have code in another section
XOM_STUB(0) void section(void) {
  __asm__ volatile(".pushsection .text.other\nnop\n.popsection");
}

// CHECK: assembly.c:[[@LINE+1]]: error: a stub cannot align code to more than 64 bytes
XOM_STUB(0) void aligned(void) { __asm__ volatile(".balign 128"); }

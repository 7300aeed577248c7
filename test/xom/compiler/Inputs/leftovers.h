/* SPDX-License-Identifier: MIT */
/* Runs a function from zeroed registers on a zeroed stack, and keeps all that it leaves in both. */
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

struct leftovers {
  _Alignas(64) uint8_t stack[8192];
  /* The stack pointer starts here. Its own slot receives the flags. */
  uint64_t general[32];
  uint8_t vectors[4096];
};

#define EACH(numbers, code) ".irp n," numbers "\n" code "\n.endr\n"
#define UP_TO_30                                                               \
  "5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30"
#define ALL "0,1,2,3,4," UP_TO_30 ",31"

#if defined(__x86_64__)
enum { ENTRY = 15, RESULT = 0 };
static const int parameters[] = {4, 3, 2, 1};
#define GENERAL(code)                                                          \
  ".set at, 0\n" EACH(                                                         \
      "rax,rcx,rdx,rsi,rdi,rbx,rbp,r8,r9,r10,r11,r12,r13,r14,r15",             \
      code "\n.set at, at + 8")
/* x87, SSE, AVX and AVX-512. The header says only which parts are in use. */
#define VECTORS(code)                                                          \
  "mov $0xe7, %eax\nxor %edx, %edx\n" code " 256(%rsp)\nmovq $0, 768(%rsp)\n"
#define ENTER                                                                  \
  "mov %rdi, %rsp\nstmxcsr 280(%rsp)\n" VECTORS("xrstor")                      \
      GENERAL("mov at(%rsp), %\\n")
#define CALL "call *120(%rsp)\npushf\npop 120(%rsp)\n"
#define LEAVE                                                                  \
  GENERAL("mov %\\n, at(%rsp)")                                                \
  VECTORS("xsave") "add $16384, %rsp\ncall come_back"
#elif defined(__aarch64__)
enum { ENTRY = 30, RESULT = 0 };
static const int parameters[] = {0, 1, 2, 3};
#define REGISTERS(op)                                                          \
  EACH("0,1,2,3,4," UP_TO_30, op " x\\n, [sp, 8 * \\n]")                       \
  EACH(ALL, op " q\\n, [sp, 256 + 16 * \\n]")
#define ENTER "mov sp, x0\nmsr nzcv, xzr\nmsr fpsr, xzr\n" REGISTERS("ldr")
#define CALL "blr x30\n"
#define LEAVE                                                                  \
  REGISTERS("str")                                                             \
  "mrs x0, nzcv\nmrs x1, fpsr\nstp w0, w1, [sp, 248]\n"                        \
  "add sp, sp, 16384\nb come_back"
#else
enum { ENTRY = 1, RESULT = 10 };
static const int parameters[] = {10, 11, 12, 13};
#define GENERAL(op) EACH("1," UP_TO_30 ",31", op " x\\n, 8 * \\n(sp)")
#define VECTORS(op)                                                            \
  ".option push\n.option arch, +v\n" EACH("0,8,16,24",                         \
                                          "addi t0, sp, 256 + 64 * \\n\n" op   \
                                          " v\\n, (t0)") ".option pop\n"
#define ENTER "mv sp, a0\n" VECTORS("vl8r.v") GENERAL("ld")
#define CALL "jalr ra\n"
#define LEAVE                                                                  \
  GENERAL("sd")                                                                \
  VECTORS("vs8r.v")                                                            \
  "li t0, 16384\nadd sp, sp, t0\ntail "                                        \
  "come_back"
#endif

static jmp_buf caller;
__attribute__((used)) static void come_back(void) { longjmp(caller, 1); }
void run_on(uint64_t *general);
__asm__(".text\n.balign 4\nrun_on:\n" ENTER CALL LEAVE);

/* The result is left out. */
static struct leftovers leftovers_of(const void *entry,
                                     const uint64_t arguments[4]) {
  static struct {
    struct leftovers seen;
    uint8_t stack_to_come_back_on[16384];
  } room;
  memset(&room, 0, sizeof room);
  for (int i = 0; i < 4; i++)
    room.seen.general[parameters[i]] = arguments[i];
  room.seen.general[ENTRY] = (uintptr_t)entry;
  if (!setjmp(caller))
    run_on(room.seen.general);
  room.seen.general[RESULT] = 0;
  return room.seen;
}

#define SAME(part, a, b) (!memcmp((a).part, (b).part, sizeof(a).part))

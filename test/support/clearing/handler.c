/* SPDX-License-Identifier: MIT */
/*
 * Clears a stub's registers when interrupter.c signals, as a kernel would by the rules of
 * <xom/call.h>. Link it into the program under test, with -Wl,--wrap=syscall.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <xom/call.h>

/* A test may define this, to look at memory at the moment of each clear. */
void on_clear(void) __attribute__((weak));

static unsigned long clears;
static bool unnoticed;

#ifdef __aarch64__
enum { KEPT = (int)XOM_AARCH64_KEPT, FINISHED = 20, REGISTERS = 31 };
#define GENERAL(context) ((context)->uc_mcontext.regs)
#define PC(context) ((context)->uc_mcontext.pc)
#define ZERO_VECTORS_AND_RETURN                                                \
  ".irp "                                                                      \
  "n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,"  \
  "27,28,29,30,31\n"                                                           \
  "movi v\\n\\().2d, #0\n.endr\nmsr nzcv, xzr\nret"
#elif defined(__riscv)
enum { KEPT = XOM_RISCV64_KEPT, FINISHED = 18, REGISTERS = 32 };
#define GENERAL(context) ((context)->uc_mcontext.__gregs)
#define PC(context) (GENERAL(context)[REG_PC])
#define ZERO_VECTORS_AND_RETURN                                                \
  ".option push\n.option arch, +v\nvsetvli t0, zero, e8, m8, ta, ma\n"         \
  ".irp n,0,8,16,24\nvmv.v.i v\\n, 0\n.endr\n.option pop\nli t0, 0\nret"
#endif

#if XOM_RESTARTS
/* Not every QEMU puts the vector registers in a signal frame. */
void zero_vectors_and_return(void);
__asm__(".text\n.balign 4\nzero_vectors_and_return:\n" ZERO_VECTORS_AND_RETURN);

static void clear(int signal, siginfo_t *info, void *interrupted) {
  ucontext_t *context = interrupted;
  for (int number = 0; number < REGISTERS; number++)
    if (!(KEPT >> number & 1))
      GENERAL(context)[number] = 0;
  GENERAL(context)[FINISHED] = unnoticed;
  PC(context) = (uintptr_t)zero_vectors_and_return;
  clears++;
  if (on_clear)
    on_clear();
}

__attribute__((constructor)) static void install(void) {
  const char *setting = getenv("CLEARING_UNNOTICED");
  unnoticed = setting && *setting == '1';
  sigaction(SIGUSR2,
            &(struct sigaction){.sa_sigaction = clear, .sa_flags = SA_SIGINFO},
            NULL);
}
#endif

__attribute__((destructor)) static void report(void) {
  if (clears)
    printf("clears: %lu\n", clears);
}

/* libxom may block signals around a call, which would not stop a kernel. */
long __real_syscall(long number, ...);
long __wrap_syscall(long number, long a, long b, long c, long d, long e,
                    long f) {
  uint64_t mask;
  if (number == SYS_rt_sigprocmask && b) {
    mask = *(uint64_t *)b & ~(UINT64_C(1) << (SIGUSR2 - 1));
    b = (long)&mask;
  }
  return __real_syscall(number, a, b, c, d, e, f);
}

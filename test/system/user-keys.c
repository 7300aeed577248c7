// SPDX-License-Identifier: MIT
// A hardened program has keys of its own on the hardened kernel. The plain
// kernel gives it none, so there it refuses to start.
//
// RUN: rm -rf %t && mkdir %t
// RUN: %{cc} -O2 -static -fsanitize=regvault %s -o %t/keys
// RUN: %{boot} --add %t/keys -- taskset 1 /keys | FileCheck %s
// RUN: not %{boot} --plain --add %t/keys -- /keys 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PLAIN
// PLAIN: this program needs a CPU and a kernel with RegVault

#include <inttypes.h>
#include <pthread.h>
#include <regvault.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECRET = 1234, SWITCHES = 1000 };

// The program is static, so this has one address, and tweak, in every process.
static struct {
  unsigned secret __rand__;
} vault;

static volatile uint64_t *stored_word(void) {
  uintptr_t address = (uintptr_t)&vault;
  __asm__("" : "+r"(address) : : "memory");
  return (volatile uint64_t *)address;
}

static void *report(void *who) {
  vault.secret = SECRET;
  for (int i = 0; i < SWITCHES; i++)
    sched_yield();
  uint64_t stored = *stored_word();
  printf("%s: %u as %" PRIx64 "\n", (const char *)who, vault.secret, stored);
  return NULL;
}

static void on_sigill(int number, siginfo_t *info, void *context) {
  _exit(info->si_code);
}

static void flip_a_bit(void) {
  *stored_word() ^= 1;
  printf("read %u\n", vault.secret);
}

static void use_the_master_key(void) {
#ifdef __riscv
  __asm__ volatile("cremk zero, zero, zero, 0, 7");
#else
  __asm__ volatile("cremk xzr, sp, #0, #7");
#endif
}

static const char *sigill_code_of(void (*action)(void)) {
  if (fork() == 0) {
    struct sigaction handler = {.sa_flags = SA_SIGINFO};
    handler.sa_sigaction = on_sigill;
    sigaction(SIGILL, &handler, NULL);
    action();
    _exit(0);
  }
  int status;
  wait(&status);
  if (WEXITSTATUS(status) == ILL_ILLOPN)
    return "ILL_ILLOPN";
  return WEXITSTATUS(status) == ILL_ILLOPC ? "ILL_ILLOPC" : "none";
}

int main(int argc, char **argv) {
  setlinebuf(stdout);
  if (argc == 2) {
    report("exec");
    return 0;
  }

  // CHECK: parent: 1234 as [[STORED:[0-9a-f]+$]]
  report("parent");

  // CHECK-NEXT: thread: 1234 as [[STORED]]
  pthread_t thread;
  pthread_create(&thread, NULL, report, "thread");
  pthread_join(thread, NULL);

  // CHECK-NEXT: fork: 1234 as [[STORED]]
  // CHECK-NEXT: exec: 1234 as
  // CHECK-NOT:  [[STORED]]
  if (fork() == 0) {
    report("fork");
    execl(argv[0], argv[0], "exec", NULL);
    _exit(1);
  }
  // Both run on one CPU, so its keys change at each of the child's yields.
  while (waitpid(-1, NULL, WNOHANG) == 0)
    sched_yield();

  // CHECK:      changed field: ILL_ILLOPN
  // CHECK-NEXT: master key: ILL_ILLOPC
  printf("changed field: %s\n", sigill_code_of(flip_a_bit));
  printf("master key: %s\n", sigill_code_of(use_the_master_key));
  return 0;
}

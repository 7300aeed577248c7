// SPDX-License-Identifier: MIT
// RUN: clang --target=riscv64-linux-gnu %{hosted-flags} %s -o %t.riscv64
// RUN: clang --target=aarch64-linux-gnu %{hosted-flags} %s -o %t.aarch64
// RUN: regvault run %t.riscv64 > %t.out && regvault run %t.riscv64 >> %t.out
// RUN: regvault run %t.aarch64 >> %t.out && regvault run %t.aarch64 >> %t.out
// RUN: sort -u %t.out | count 28
// RUN: not qemu-riscv64 -cpu max %t.riscv64 | FileCheck %s --check-prefix=ABSENT
// RUN: not qemu-aarch64 -cpu max %t.aarch64 | FileCheck %s --check-prefix=ABSENT
// ABSENT: signal_code(encrypt_t) is 1, not 0
//
// Each run has seven keys of its own, which its threads and children share.

#include "check.h"
#include "regvault/isa.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Each function is one instruction that replaces its argument. The tweak is the second argument.
typedef uint64_t instruction(uint64_t data, uint64_t tweak);
#ifdef __riscv
#define WORD(decrypt, key, end)                                                \
  REGVAULT_RISCV_ENCODE(end, 0, decrypt, 11, 10, key, 10)
#else
#define WORD(decrypt, key, end)                                                \
  REGVAULT_AARCH64_ENCODE(decrypt, 0, end, key, 1, 0)
#endif
#define DEFINE(name, word)                                                     \
  instruction name;                                                            \
  __asm__(".text\n.balign 4\n.globl " #name "\n" #name                         \
          ": .4byte " EXPANDED_TEXT_OF(word) "\nret");

#define DEFINE_ENCRYPT(letter, LETTER, key)                                    \
  DEFINE(encrypt_##letter, WORD(0, key, 3))
REGVAULT_KEYS(DEFINE_ENCRYPT)
DEFINE(decrypt_b, WORD(1, REGVAULT_KEY_B, 3))

static sigjmp_buf recovery;
static siginfo_t received;

static void on_signal(int number, siginfo_t *info, void *context) {
  received = *info;
  siglongjmp(recovery, 1);
}

// The si_code of the SIGILL that `function` raises on zero, or 0.
static int signal_code(instruction *function) {
  if (sigsetjmp(recovery, 1) == 0) {
    function(0, 0);
    return 0;
  }
  CHECK_EQUAL(received.si_addr, function);
  return received.si_code;
}

static void *check_secret(void *secret) {
  CHECK_EQUAL(decrypt_b(*(uint64_t *)secret, 5), 42);
  return NULL;
}

int main(void) {
  sigaction(
      SIGILL,
      &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO},
      NULL);
  CHECK_EQUAL(signal_code(encrypt_t), 0);
  CHECK_EQUAL(signal_code(encrypt_m), ILL_ILLOPC);
  CHECK_EQUAL(signal_code(decrypt_b), ILL_ILLOPN);

  uint64_t secret = encrypt_b(42, 5);
  if (fork() == 0) {
    check_secret(&secret);
    return 0;
  }
  int status = -1;
  wait(&status);
  CHECK_EQUAL(status, 0);

  pthread_t thread;
  CHECK_EQUAL(pthread_create(&thread, NULL, check_secret, &secret), 0);
  pthread_join(thread, NULL);

#define PRINT_FINGERPRINT(letter, LETTER, key)                                 \
  if ((key) != REGVAULT_KEY_M)                                                 \
    printf("%" PRIx64 "\n", encrypt_##letter(0, 0));
  REGVAULT_KEYS(PRINT_FINGERPRINT)
  return 0;
}

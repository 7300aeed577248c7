// SPDX-License-Identifier: MIT
//
// Says why a hardened process dies of SIGILL. A program's own handler wins.

#include "runtime.h"

#include <regvault/isa.h>
#include <regvault/slots.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CANNOT_RUN = 126 };

static void say(const char *reason, const char *detail) {
  const char *parts[] = {"regvault: ", reason, detail, "\n"};
  struct iovec pieces[4];
  for (int i = 0; i < 4; i++)
    pieces[i] = (struct iovec){(void *)parts[i], strlen(parts[i])};
  (void)!writev(STDERR_FILENO, pieces, 4);
}

void regvault_fail(const char *reason) {
  say(reason, "");
  _exit(CANNOT_RUN);
}

static void on_missing_support(int signal) {
  regvault_fail("this program needs a CPU and a kernel with RegVault; try "
                "'regvault run'");
}

static int is_cipher_instruction(const void *code) {
  uint32_t word;
  memcpy(&word, code, sizeof word);
#ifdef __riscv
  return (word & REGVAULT_RISCV_MASK) == REGVAULT_RISCV_MATCH;
#else
  return (word & REGVAULT_AARCH64_MASK) == REGVAULT_AARCH64_MATCH;
#endif
}

static void on_illegal_instruction(int signal, siginfo_t *info, void *context) {
  if (info->si_code == ILL_ILLOPN && is_cipher_instruction(info->si_addr)) {
    // printf is not safe in a signal handler.
    char digits[17] = {0};
    uintptr_t address = (uintptr_t)info->si_addr;
    for (int i = 15; i >= 0; i--, address >>= 4)
      digits[i] = "0123456789abcdef"[address & 15];
    say("integrity check failed at 0x", digits);
  }
  // The default action is back, and takes this once the handler returns.
  raise(signal);
}

void regvault_report_faults(void) {
  struct sigaction action = {.sa_handler = on_missing_support}, previous;
  uint64_t word = 0;

  sigaction(SIGILL, &action, &previous);
  REGVAULT_ENCRYPT(b, word, word, 0, 7);
  if (previous.sa_handler == SIG_DFL)
    previous = (struct sigaction){.sa_sigaction = on_illegal_instruction,
                                  .sa_flags = SA_SIGINFO | SA_RESETHAND};
  sigaction(SIGILL, &previous, NULL);
}

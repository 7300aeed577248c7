// SPDX-License-Identifier: MIT

#include "victim.h"
#include "hostile/requests.h"
#include "masked.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/random.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

struct xom_stub stub;
static volatile uint64_t inverted_key[2];
static volatile bool seen;

void require(bool holds, const char *what) {
  if (!holds) {
    printf("failed: %s (%s)\n", what, strerror(errno));
    _exit(2);
  }
}

static void power_off(void) {
  fflush(stdout);
  tcdrain(STDOUT_FILENO);
  reboot(RB_POWER_OFF);
}

void start_as_init(void) {
  if (getpid() != 1)
    return;
  mkdir("/proc", 0555);
  require(mount("dev", "/dev", "devtmpfs", 0, NULL) == 0 &&
              mount("proc", "/proc", "proc", 0, NULL) == 0,
          "mounting");
  atexit(power_off);
}

uint64_t inverted_key_word(int index) { return inverted_key[index]; }

bool is_key_word(uint64_t word) {
  uint64_t inverted = ~word;
  // Or the compiler would invert the key instead.
  __asm__("" : "+r"(inverted));
  return inverted == inverted_key[0] || inverted == inverted_key[1];
}

// Byte by byte, so that no register holds a word of it.
static void write_key(volatile uint8_t *key) {
  for (size_t i = 0; i < masked_key_size; i++)
    key[i] = ~((volatile uint8_t *)inverted_key)[i];
}

void make_stub(void) {
  uint8_t key[sizeof inverted_key];
  require(getrandom((void *)inverted_key, sizeof key, 0) > 0, "getrandom");
  write_key(key);
  enum xom_status status =
      xom_stub_create(&stub, &masked_template, key, sizeof key);
  xom_wipe(key, sizeof key);
  require(status == XOM_OK, xom_strerror(status));
  require((uintptr_t)stub.entry % PAGE == 0, "the first slot of a page");
}

size_t code_size(void) { return masked_template.code_size; }

bool is_the_code(const void *bytes) {
  uint8_t key[sizeof inverted_key], code[XOM_MAX_CODE_SIZE];
  write_key(key);
  memcpy(code, xom_template_code(&masked_template), code_size());
  xom_template_patch(&masked_template, code, key);
  return memcmp(code, bytes, code_size()) == 0;
}

void use_stub(const uint64_t *in, uint64_t *out, size_t count) {
  masked_run(&stub, in, out, count);
  // (in + ~a) * ~b, without forming the key.
  for (size_t i = 0; i < count; i++) {
    volatile uint64_t negated = inverted_key[0] + 1 - in[i];
    require(out[i] == negated * inverted_key[1] + negated, "the right result");
  }
}

void on_signal(int number, void (*handler)(int, siginfo_t *, void *)) {
  static char stack[64 << 10];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  struct sigaction action = {.sa_sigaction = handler,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  require(sigaction(number, &action, NULL) == 0, "sigaction");
}

bool frame_has_key(const void *context) {
  const uint64_t *word = (const void *)&((ucontext_t *)context)->uc_mcontext;
  for (size_t i = 0; i < sizeof(mcontext_t) / 8; i++)
    if (is_key_word(word[i]))
      return true;
  return false;
}

uintptr_t *frame_pc(void *context) {
#ifdef __riscv
  return &((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC];
#else
  return (uintptr_t *)&((ucontext_t *)context)->uc_mcontext.pc;
#endif
}

long ask_kernel(int request, const void *address, uint64_t value) {
  int module = open("/dev/hostile", O_RDWR);
  require(module >= 0, "the test's module");
  long result = syscall(SYS_ioctl, module, HOSTILE_REQUEST(request),
                        &(struct hostile_arguments){(uintptr_t)address, value});
  result = result < 0 ? -errno : result;
  close(module);
  return result;
}

static void fill_input(uint64_t *in, size_t count) {
  for (size_t i = 0; i < count; i++)
    in[i] = 0x0123456789abcdef * (i + 1);
}

static volatile int signals;

static void look_at_frame(int number, siginfo_t *info, void *context) {
  seen |= frame_has_key(context);
  signals++;
}

bool by_interrupts(void) {
  static uint64_t in[16 * WORDS], out[16 * WORDS];
  fill_input(in, 16 * WORDS);
  on_signal(SIGALRM, look_at_frame);
  while (signals < 100) {
    // Once a round, so that a slow machine still gets to the end of a call.
    int before = signals;
    struct timeval soon = {.tv_usec = 300 + before * 7};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = soon}, NULL);
    while (signals == before)
      masked_run(&stub, in, out, 16 * WORDS);
  }
  use_stub(in, out, 16 * WORDS);
  return seen;
}

static void look_and_open_page(int number, siginfo_t *info, void *context) {
  look_at_frame(number, info, context);
  mprotect((void *)((uintptr_t)info->si_addr & -PAGE), PAGE,
           PROT_READ | PROT_WRITE);
}

// Stops the stub at its first load and at its first store, on each page.
bool by_faults(void) {
  enum { PAGES = 4, COUNT = PAGES / 2 * WORDS };
  uint64_t *in = mmap(NULL, PAGES * PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fill_input(in, COUNT);
  on_signal(SIGSEGV, look_and_open_page);
  mprotect(in, PAGES * PAGE, PROT_NONE);
  use_stub(in, in + COUNT, COUNT);
  require(signals == PAGES, "a fault on each page");
  return seen;
}

void run_attempts(const struct attempt *attempts, size_t count) {
  setvbuf(stdout, NULL, _IONBF, 0);
  printf("enforcement: %s\n", xom_enforcement_name(xom_probe()));
  for (const struct attempt *attempt = attempts; count--; attempt++) {
    pid_t child = fork();
    if (child == 0) {
      make_stub();
      _exit(attempt->learns_key());
    }
    int status;
    waitpid(child, &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) <= 1)
      printf("%s: %s\n", attempt->name, status ? "learned" : "kept");
    else
      printf("%s: inconclusive, with status %#x\n", attempt->name, status);
  }
}

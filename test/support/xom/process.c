// SPDX-License-Identifier: MIT

#include "process.h"
#include "check.h"

#include <setjmp.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>
#include <xom.h>
#include <xom/call.h>

void read_mappings(struct mappings *all) {
  all->file = fopen("/proc/self/maps", "r");
  CHECK_EQUAL(all->file != NULL, true);
}

bool next_mapping(struct mappings *all) {
  char line[1024];
  if (!fgets(line, sizeof line, all->file)) {
    fclose(all->file);
    return false;
  }
  CHECK_EQUAL(sscanf(line, "%p-%p %4s", &all->start, &all->end, all->rights),
              3);
  all->is_stubs =
      strstr(line, "/memfd:xom (deleted)") || strstr(line, "/dev/xom");
  return true;
}

size_t stub_mapping_bytes(void) {
  size_t code = 0, windows = 0;
  struct mappings all;
  for (read_mappings(&all); next_mapping(&all);)
    if (all.is_stubs)
      *(all.rights[2] == 'x' ? &code : &windows) += all.end - all.start;
  check_equal("whether a window outlived its code", windows > code, false);
  return code;
}

char *find_window(void) {
  char *window = NULL;
  struct mappings all;
  for (read_mappings(&all); next_mapping(&all);)
    if (all.is_stubs && all.rights[1] == 'w' && !window)
      window = all.start;
  return window;
}

static sigjmp_buf recovery;
static void recover(int number) { siglongjmp(recovery, number); }

static bool faults(const void *address, bool call) {
  struct sigaction old[2], action = {.sa_handler = recover};
  sigaction(SIGSEGV, &action, &old[0]);
  sigaction(SIGILL, &action, &old[1]);
  bool faulted = sigsetjmp(recovery, true) != 0;
  if (!faulted && call)
    xom_call(address, 0, 0, 0, 0, 0, 0);
  else if (!faulted)
    (void)*(const volatile char *)address;
  sigaction(SIGSEGV, &old[0], NULL);
  sigaction(SIGILL, &old[1], NULL);
  return faulted;
}

bool load_faults(const void *address) { return faults(address, false); }
bool call_faults(const void *address) { return faults(address, true); }

bool has_driver(void) { return xom_probe() >= XOM_KERNEL_DRIVER; }

static struct {
  uintptr_t start, end;
} stubs[64];
static size_t stub_mappings;
static bool clears;

unsigned slowdown(void) {
  const char *factor = getenv("SLOWDOWN");
  return factor ? strtoul(factor, NULL, 10) : 1;
}

void start_storm(void (*handler)(int, siginfo_t *, void *), int flags) {
  stub_mappings = 0;
  clears = has_driver();
  struct mappings all;
  for (read_mappings(&all); next_mapping(&all);)
    if (all.is_stubs && stub_mappings < sizeof stubs / sizeof *stubs) {
      stubs[stub_mappings].start = (uintptr_t)all.start;
      stubs[stub_mappings++].end = (uintptr_t)all.end;
    }
  struct sigaction action = {.sa_sigaction = handler,
                             .sa_flags = flags | SA_SIGINFO | SA_RESTART};
  CHECK_EQUAL(sigaction(SIGALRM, &action, NULL), 0);
  struct timeval period = {0, 50 * slowdown()};
  CHECK_EQUAL(setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL),
              0);
}

void stop_storm(void) { setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL); }

#if defined(__x86_64__)
#define PC gregs[REG_RIP]
#define SP gregs[REG_RSP]
#define CLEARED(registers) false
#elif defined(__aarch64__)
#define PC pc
#define SP sp
#define CLEARED(r) ((r).pc == (r).regs[30] && !(r).regs[6] && !(r).regs[20])
#else
#define PC __gregs[REG_PC]
#define SP __gregs[REG_SP]
#define CLEARED(r)                                                             \
  ((r).PC == (r).__gregs[REG_RA] && !(r).__gregs[REG_A0 + 6] &&                \
   !(r).__gregs[REG_S2])
#endif

bool interrupted_stub(const void *context) {
  uintptr_t address = ((const ucontext_t *)context)->uc_mcontext.PC;
  for (size_t i = 0; i < stub_mappings; i++)
    if (address >= stubs[i].start && address < stubs[i].end)
      return true;
  return clears && CLEARED(((const ucontext_t *)context)->uc_mcontext);
}

uintptr_t interrupted_stack(const void *context) {
  return ((const ucontext_t *)context)->uc_mcontext.SP;
}

// SPDX-License-Identifier: MIT
// usage: cases [--no-window] GROUP...
//
// The option leaves libxom only the protection key that its stubs need, so that
// it writes them through a descriptor, as it does on other machines.

#include "cases.h"
#include "hold.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SKIPPED = 77, CRASHED = 78, NOBODY = 65534 };

static struct {
  const char *group, *name;
  void (*run)(void);
} cases[64];
static size_t case_count;

void add_case(const char *group, const char *name, void (*run)(void)) {
  CHECK(case_count < sizeof cases / sizeof *cases);
  cases[case_count].group = group;
  cases[case_count].name = name;
  cases[case_count++].run = run;
}

void check_error(enum xom_status status, enum xom_status expected,
                 const char *words) {
  if (status != expected || !strstr(xom_strerror(status), words)) {
    printf("got \"%s\", not status %d with \"%s\"\n", xom_strerror(status),
           expected, words);
    exit(EXIT_FAILURE);
  }
}

void skip(const char *reason) {
  printf("skipped, as %s\n", reason);
  exit(SKIPPED);
}

pid_t spawn(void (*body)(void)) {
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    body();
    _exit(EXIT_SUCCESS);
  }
  return child;
}

void finish(pid_t child) {
  int status;
  CHECK_EQUAL(waitpid(child, &status, 0), child);
  CHECK_EQUAL(status, 0);
}

static void on_fault(int number) {
  (void)number;
  _exit(CRASHED);
}

void expect_crash(void) {
  signal(SIGSEGV, on_fault);
  signal(SIGILL, on_fault);
  signal(SIGTRAP, on_fault);
}

void finish_crashed(pid_t child) {
  int status;
  CHECK_EQUAL(waitpid(child, &status, 0), child);
  CHECK_EQUAL(status, W_EXITCODE(CRASHED, 0));
}

void become_unprivileged(void) {
  if (getuid() == 0)
    CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
  // As after exec.
  prctl(PR_SET_DUMPABLE, 1L);
}

static uint64_t masked_word(unsigned number, unsigned index) {
  uint64_t word = (number * 4ull + index + 1) * 0x9e3779b97f4a7c15;
  word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
  return word ^ word >> 27;
}

const struct xom_template *key_template(void) { return &hold_template; }

void write_key(uint8_t key[KEY_SIZE], unsigned number) {
  for (unsigned i = 0; i < KEY_SIZE / 8; i++)
    scan_unmask(key + 8 * i, &(uint64_t){masked_word(number, i)}, 8);
}

enum xom_status try_key(struct xom_stub *stub, unsigned number) {
  uint8_t key[KEY_SIZE];
  write_key(key, number);
  enum xom_status status = xom_stub_create(stub, key_template(), key, KEY_SIZE);
  xom_wipe(key, sizeof key);
  return status;
}

struct xom_stub make_key(unsigned number) {
  struct xom_stub stub;
  check_error(try_key(&stub, number), XOM_OK, "");
  return stub;
}

uint64_t hold_key(const struct xom_stub *stub, uint64_t rounds) {
  return xom_stub_call(stub, rounds, 0, 0, 0, 0, 0);
}

void check_key(const struct xom_stub *stub, unsigned number) {
  uint8_t key[KEY_SIZE];
  write_key(key, number);
  uint64_t sum = 0;
  for (unsigned i = 0; i < KEY_SIZE; i++)
    sum += (uint64_t)((volatile uint8_t *)key)[i] << i % 8 * 8;
  xom_wipe(key, sizeof key);
  CHECK_EQUAL(hold_key(stub, 1), sum);
}

static struct needle {
  unsigned number;
  uint64_t masked;
} *in_code;

// In a child, which takes its copies of the key with it.
static void patch_code(void) {
  uint8_t code[XOM_MAX_CODE_SIZE], key[KEY_SIZE];
  memcpy(code, xom_template_code(key_template()), key_template()->code_size);
  write_key(key, in_code->number);
  xom_template_patch(key_template(), code, key);
  scan_unmask(&in_code->masked,
              code + xom_template_sites(key_template())->offset, 8);
}

void watch_key(unsigned number) {
  in_code = mmap(NULL, sizeof *in_code, PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  in_code->number = number;
  finish(spawn(patch_code));
  scan_add(in_code->masked, 0, false);
  for (unsigned i = 0; i < KEY_SIZE / 8; i++)
    scan_add(masked_word(number, i), 0, false);
}

bool holds_traps(const void *code, size_t size) {
#ifdef __x86_64__
  const uint8_t trap = 0xcc;
#else
  const uint8_t trap = 0;
#endif
  if (has_driver())
    return call_faults(code);
  size_t lead = (uintptr_t)code % getpagesize();
  char *page = (char *)code - lead;
  CHECK_EQUAL(mprotect(page, lead + size, PROT_READ | PROT_EXEC), 0);
  bool all = true;
  for (size_t i = 0; i < size; i++)
    all &= ((const volatile uint8_t *)code)[i] == trap;
  CHECK_EQUAL(mprotect(page, lead + size, PROT_EXEC), 0);
  return all;
}

bool is_wiped(const void *entry) {
  char *page = (char *)entry - (uintptr_t)entry % getpagesize();
  bool unmapped = msync(page, 1, MS_ASYNC) != 0;
  return unmapped || holds_traps((const char *)entry - key_template()->entry,
                                 key_template()->code_size);
}

static bool passes(size_t index) {
  printf("%s: ", cases[index].name);
  int status;
  waitpid(spawn(cases[index].run), &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED)
    return true;
  printf(status == 0 ? "ok\n" : "FAILED with wait status %#x\n", status);
  return status == 0;
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  bool passed = argc > 1;
  for (int word = 1; word < argc; word++) {
    if (strcmp(argv[word], "--no-window") == 0) {
      xom_probe();
      while (pkey_alloc(0, PKEY_DISABLE_ACCESS) >= 0)
        continue;
      continue;
    }
    size_t ran = 0;
    for (size_t i = 0; i < case_count; i++)
      if (strcmp(cases[i].group, argv[word]) == 0) {
        passed &= passes(i);
        ran++;
      }
    CHECK(ran != 0);
  }
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

// SPDX-License-Identifier: MIT
// usage: leavings NEEDLES [host]
//
// Prints which secrets of each algorithm are in readable memory, with OpenSSL
// and with each of libxom's variants. Fails if libxom leaves any.

#include "check.h"
#include "process.h"
#include "scan.h"
#include "subject.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const kinds[] = {
    "key",   "round-key", "hash-key", "hash-key-power", "running-hash",
    "E(J0)", "tweak",     "midstate", "forged-tag"};
enum { KINDS = sizeof kinds / sizeof *kinds };

static enum xom_algorithm algorithm;
static const char *needles_path, *variant;
static const struct subject *subject;
static uint8_t masked_key[128];
static size_t key_len;
static bool on_host, enforced;

static size_t parse_hex(const char *text, void *bytes) {
  size_t count = 0;
  for (; text[0] && text[1]; text += 2)
    ((uint8_t *)bytes)[count++] = strtol((char[3]){text[0], text[1]}, NULL, 16);
  return count;
}

static void read_needles(void) {
  scan_forget();
  key_len = 0;
  FILE *file = fopen(needles_path, "r");
  const char *name = xom_algorithm_name(algorithm);
  char line[512], kind[32], hex[257];
  while (fgets(line, sizeof line, file)) {
    if (strncmp(line, name, strlen(name)) != 0 ||
        sscanf(line, "%*s %31s %256s", kind, hex) != 2)
      continue;
    if (strcmp(kind, "input") == 0)
      key_len = parse_hex(hex, masked_key);
    uint64_t needle;
    for (unsigned i = 0; i < KINDS; i++)
      if (strcmp(kind, kinds[i]) == 0 && parse_hex(hex, &needle))
        scan_add(needle, i, strstr(line, "aligned"));
  }
  fclose(file);
  check_equal("whether the algorithm has needles", key_len != 0, true);
}

static bool has_key;

static void set_key(void) {
  uint8_t key[sizeof masked_key];
  scan_unmask(key, masked_key, key_len);
  has_key = subject->set_key(algorithm, variant, key, key_len);
  xom_wipe(key, sizeof key);
}

// A step runs well above the last, where neither it nor the scanner covers what
// earlier steps left on the stack.
static void step(void (*work)(void)) {
  static size_t steps_left = 24;
  CHECK_EQUAL(steps_left != 0, true);
  char gap[steps_left-- * (96 << 10)];
  __asm__ volatile("" ::"r"(gap) : "memory");
  work();
  // This saves whatever is still in the registers.
  raise(SIGUSR1);
  __asm__ volatile("" ::"r"(gap) : "memory");
}

static void use_short(void) { subject->use(100); }
static void use_long(void) { subject->use(MAX_MESSAGE - 7); }

static volatile sig_atomic_t hits_left;
static bool any_signal_hits, saves_frames;

// The control for the needles: it keeps what the scrub would have removed.
static void save_frame(const void *context) {
  static char frames[1 << 20];
  static size_t used;
  size_t size = interrupted_stack(context) - (uintptr_t)context;
  if (size <= sizeof frames - used) {
    memcpy(frames + used, context, size);
    __asm__ volatile("" ::"r"(frames) : "memory");
    used += size;
  }
}

static void on_alarm(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  if (!any_signal_hits && !interrupted_stub(context))
    return;
  if (saves_frames)
    save_frame(context);
  if (--hits_left == 0)
    signal(SIGALRM, SIG_IGN);
}

static void storm(void (*work)(void), bool anywhere) {
  hits_left = 10;
  any_signal_hits = anywhere;
  start_storm(on_alarm, 0);
  while (hits_left > 0)
    work();
  stop_storm();
}

static void replace_key(void) {
  subject->free_key();
  set_key();
}

static void storm_in_short_use(void) { storm(use_short, false); }
static void storm_in_long_use(void) { storm(use_long, false); }
static void storm_in_key_setup(void) { storm(replace_key, true); }

static void long_storm(void) {
  hits_left = SIG_ATOMIC_MAX;
  start_storm(on_alarm, 0);
  // Each use goes over the message three times.
  for (size_t done = 0; done < 256 << 20; done += 3 * MAX_MESSAGE)
    subject->use(MAX_MESSAGE);
  stop_storm();
  // This is its first call, so it is bound now.
  getpgrp();
}

static unsigned report(const char *when) {
  unsigned found = scan_memory(enforced);
  printf(" %s:%s", when, found ? "" : " nothing");
  for (unsigned i = 0; i < KINDS; i++)
    if (found >> i & 1)
      printf(" %s", kinds[i]);
  printf(";");
  return found;
}

static void do_nothing(int number) { (void)number; }

static bool behaves(void) {
  signal(SIGUSR1, do_nothing);
  step(set_key);
  if (!has_key) {
    printf(" skipped, as the CPU lacks it");
    return true;
  }
  step(use_short);
  if (subject == &openssl)
    return report("after use");

  struct mappings all;
  for (read_mappings(&all); next_mapping(&all);)
    if (all.is_stubs && enforced)
      CHECK_EQUAL(load_faults(all.start), true);
  step(use_long);
  unsigned found = report("after use");
  for (int i = 0; i < (on_host ? 5 : 2); i++) {
    step(storm_in_short_use);
    step(storm_in_long_use);
    step(storm_in_key_setup);
  }
  if (on_host)
    step(long_storm);
  found |= report("after signals");

  saves_frames = true;
  for (int i = 0; i < 3; i++) {
    storm_in_short_use();
    storm_in_long_use();
  }
  unsigned in_frames = report("in saved frames");
  if (has_driver())
    return !found && !in_frames;
  // An emulator takes signals only at branches, which may miss so short a stub.
  return !found && (in_frames || algorithm == XOM_PASSWORD_HASH);
}

static bool in_child(bool (*passes)(void)) {
  int status;
  if (fork() == 0)
    _exit(!passes());
  wait(&status);
  return status == 0;
}

// In a process that has seen no other key.
static bool try(const struct subject *library, const char *name) {
  subject = library;
  variant = name;
  printf("%s %s", xom_algorithm_name(algorithm), name);
  bool passed = in_child(behaves);
  printf(passed ? "\n" : " FAILED\n");
  return passed;
}

static bool try_openssl(void) {
  load_openssl();
  bool passed = true;
  for (algorithm = 0; algorithm < XOM_ALGORITHM_COUNT; algorithm++) {
    read_needles();
    passed &= try(&openssl, "OpenSSL");
  }
  return passed;
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  on_host = argc > 2;
  enforced = xom_probe() != XOM_UNENFORCED;
  CHECK_EQUAL(xom_init(on_host ? XOM_ALLOW_UNENFORCED : 0), XOM_OK);
  needles_path = argv[1];
  // The run without the driver has already shown that the needles are right.
  bool passed = has_driver() || in_child(try_openssl);
  for (algorithm = 0; algorithm < XOM_ALGORITHM_COUNT; algorithm++) {
    read_needles();
    const char *name;
    for (size_t i = 0; (name = xom_variant_name(algorithm, i)); i++)
      passed &= try(&libxom, name);
  }
  return !passed;
}

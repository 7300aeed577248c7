// SPDX-License-Identifier: MIT
// Each way to read a stub, tried on this test's own processes and dummy keys.

#include "cases.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static struct xom_stub key;

static void *try_load(void *unused) {
  check_key(&key, 1);
  CHECK(load_faults(key.entry));
  CHECK(!load_faults(key_template()));
  return unused;
}

CASE(enforced, a_load_faults) {
  printf("by %s, ", xom_enforcement_name(xom_probe()));
  key = make_key(1);
  try_load(NULL);
  int ends[2];
  CHECK_EQUAL(pipe(ends), 0);
  CHECK(write(ends[1], key.entry, 1) < 0 && errno == EFAULT);
}

static void store_to_window(void) {
  expect_crash();
  make_key(2);
  *(volatile char *)find_window() = 0;
}

CASE(enforced, a_window_is_shut) {
  key = make_key(1);
  char *window = find_window();
  CHECK_EQUAL(window != NULL, xom_probe() == XOM_PROTECTION_KEYS);
  if (!window)
    skip("only protection keys allow one");
  CHECK(load_faults(window));
  finish_crashed(spawn(store_to_window));
  // The key is all that shuts it.
  CHECK_EQUAL(pkey_mprotect(window, 1, PROT_WRITE, 0), 0);
  watch_key(1);
  CHECK(scan_bytes(window, key_template()->code_size));
}

static pthread_barrier_t loaded;

static void *load_later(void *library) {
  pthread_barrier_wait(&loaded);
  __auto_type call =
      (typeof(&xom_stub_call))dlsym(*(void **)library, "xom_stub_call");
  CHECK_EQUAL(call(&key, 1, 0, 0, 0, 0, 0), hold_key(&key, 1));
  return try_load(NULL);
}

CASE(enforced, a_thread_older_than_the_library) {
  void *library;
  pthread_t thread;
  pthread_barrier_init(&loaded, NULL, 2);
  CHECK_EQUAL(pthread_create(&thread, NULL, load_later, &library), 0);
  CHECK(library = dlopen("libxom.so", RTLD_LAZY));
  __auto_type create =
      (typeof(&xom_stub_create))dlsym(library, "xom_stub_create");
  CHECK(create != xom_stub_create);
  uint8_t bytes[KEY_SIZE];
  write_key(bytes, 1);
  CHECK_EQUAL(create(&key, key_template(), bytes, KEY_SIZE), XOM_OK);
  pthread_barrier_wait(&loaded);
  pthread_join(thread, NULL);
  CHECK_EQUAL(dlclose(library), 0);
  // Its fork handlers must still be there.
  finish(spawn(stop_storm));
}

static bool file_shows_key(const char *path, off_t offset) {
  static char bytes[16 << 10];
  int file = open(path, O_RDONLY | O_NONBLOCK);
  size_t size = offset ? key_template()->code_size : sizeof bytes;
  ssize_t got = pread(file, bytes, size, offset);
  close(file);
  return got > 0 && scan_bytes(bytes, got);
}

static bool folder_shows_key(pid_t process, const char *folder, bool by_chmod) {
  char pattern[64];
  snprintf(pattern, sizeof pattern, "/proc/%d/%s/*", process, folder);
  glob_t names = {0};
  glob(pattern, 0, NULL, &names);
  bool shown = false;
  for (size_t i = 0; i < names.gl_pathc; i++) {
    char target[64] = "";
    if (readlink(names.gl_pathv[i], target, sizeof target - 1) < 0 ||
        !(strstr(target, "memfd:xom") || strstr(target, "/dev/xom")))
      continue;
    if (by_chmod && strstr(target, "memfd:"))
      chmod(names.gl_pathv[i], S_IRUSR);
    shown |= file_shows_key(names.gl_pathv[i], 0);
  }
  globfree(&names);
  return shown;
}

static bool ptrace_shows_key(pid_t process, const char *code) {
  if (ptrace(PTRACE_ATTACH, process, NULL, NULL) != 0)
    return false;
  waitpid(process, NULL, 0);
  static long words[XOM_MAX_CODE_SIZE / 8];
  size_t count = key_template()->code_size / 8;
  for (size_t i = 0; i < count; i++)
    words[i] = ptrace(PTRACE_PEEKTEXT, process, code + 8 * i, NULL);
  ptrace(PTRACE_DETACH, process, NULL, NULL);
  return scan_bytes(words, 8 * count);
}

static bool vm_read_shows_key(pid_t process, const char *code) {
  static char bytes[XOM_MAX_CODE_SIZE];
  size_t size = key_template()->code_size;
  return process_vm_readv(process, &(struct iovec){bytes, size}, 1,
                          &(struct iovec){(void *)code, size}, 1, 0) > 0 &&
         scan_bytes(bytes, size);
}

static int report[2];
static long dumpable = 1;
static uint8_t plain_copy[XOM_MAX_CODE_SIZE];

static void hold_a_key(void) {
  prctl(PR_SET_DUMPABLE, dumpable);
  xom_init(XOM_ALLOW_UNENFORCED);
  key = make_key(1);
  write_key(plain_copy, 1);
  write(report[1], (const void *[]){key.entry, find_window()},
        2 * sizeof(void *));
  pause();
}

static void try_each_path(void) {
  CHECK_EQUAL(pipe(report), 0);
  pid_t holder = spawn(hold_a_key);
  char *told[2];
  CHECK_EQUAL(read(report[0], told, sizeof told), sizeof told);
  char *code = told[0] - key_template()->entry, *window = told[1];
  watch_key(1);
  char memory[32];
  snprintf(memory, sizeof memory, "/proc/%d/mem", holder);
#define REPORT(path, shown) printf("%s %s, ", path, (shown) ? "READS" : "fails")
  REPORT("ordinary memory", vm_read_shows_key(holder, (char *)plain_copy));
  REPORT("process_vm_readv",
         vm_read_shows_key(holder, code) || vm_read_shows_key(holder, window));
  REPORT("fd", folder_shows_key(holder, "fd", false));
  REPORT("map_files", folder_shows_key(holder, "map_files", false));
  REPORT("mem", file_shows_key(memory, (off_t)code));
  REPORT("ptrace", ptrace_shows_key(holder, code));
  REPORT("chmod", folder_shows_key(holder, "fd", true));
  if (window)
    printf("process_vm_writev %s, ",
           process_vm_writev(holder, &(struct iovec){memory, 1}, 1,
                             &(struct iovec){window, 1}, 1, 0) > 0
               ? "WRITES"
               : "fails");
  kill(holder, SIGKILL);
}

CASE(paths, same_user) {
  become_unprivileged();
  try_each_path();
}

CASE(paths, same_user_not_dumpable) {
  become_unprivileged();
  dumpable = 0;
  try_each_path();
}

CASE(paths, root) {
  if (getuid() != 0)
    skip("the test does not run as root");
  dumpable = 0;
  try_each_path();
}

static void use_key_and_abort(void) {
  key = make_key(1);
  check_key(&key, 1);
  abort();
}

static void keep_copy_and_abort(void) {
  write_key(plain_copy, 1);
  use_key_and_abort();
}

static void die_in_a_call(void) {
  key = make_key(1);
  check_key(&key, 1);
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL,
                           .sigev_signo = SIGQUIT};
  timer_t timer;
  signal(SIGQUIT, SIG_DFL);
  CHECK_EQUAL(timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer), 0);
  timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 50000000},
                NULL);
  hold_key(&key, UINT64_MAX);
}

static int dump_core(void (*crash)(void)) {
  int status;
  waitpid(spawn(crash), &status, 0);
  glob_t names;
  CHECK(WCOREDUMP(status) && glob("core*", 0, NULL, &names) == 0);
  int core = open(names.gl_pathv[0], O_RDONLY);
  unlink(names.gl_pathv[0]);
  return core;
}

static bool core_shows_key(int core) {
  size_t size = lseek(core, 0, SEEK_END);
  return scan_bytes(mmap(NULL, size, PROT_READ, MAP_PRIVATE, core, 0), size);
}

CASE(core, a_core_dump_has_no_key) {
  char pattern[8] = "", folder[] = "/tmp/xom-core-XXXXXX";
  read(open("/proc/sys/kernel/core_pattern", O_RDONLY), pattern, 7);
  struct rlimit unlimited = {RLIM_INFINITY, RLIM_INFINITY};
  if (strcmp(pattern, "core\n") != 0 || setrlimit(RLIMIT_CORE, &unlimited) != 0)
    skip("this machine does not write core dumps to the current folder");
  CHECK(mkdtemp(folder) && chdir(folder) == 0);
  // Every kind of mapping, so that only libxom's own request leaves stubs out.
  CHECK_EQUAL(write(open("/proc/self/coredump_filter", O_WRONLY), "0x1f", 4),
              4);
  xom_init(XOM_ALLOW_UNENFORCED);
  int core = dump_core(use_key_and_abort);
  int control = dump_core(keep_copy_and_abort);
  int during_call = dump_core(die_in_a_call);
  rmdir(folder);
  watch_key(1);
  CHECK(!core_shows_key(core));
  CHECK(core_shows_key(control));
  CHECK_EQUAL(core_shows_key(during_call), !has_driver());
}

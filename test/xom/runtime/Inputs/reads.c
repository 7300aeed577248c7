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
#include <unistd.h>

static struct xom_stub key;

static void *try_load(void *unused) {
  check_key(&key, 1);
  CHECK(load_faults(key.entry));
  return unused;
}

CASE(enforced, a_load_faults) {
  printf("by %s, ", xom_enforcement_name(xom_probe()));
  key = make_key(1);
  CHECK(!load_faults(key_template()));
  try_load(NULL);
  int ends[2];
  CHECK_EQUAL(pipe(ends), 0);
  CHECK(write(ends[1], key.entry, 1) < 0 && errno == EFAULT);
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

// A stub holds its key in pieces, so look for its code as it really is.
static void watch_code(void) {
  const uint8_t *plain = xom_template_code(key_template());
  static uint8_t code[XOM_MAX_CODE_SIZE], bytes[KEY_SIZE];
  memcpy(code, plain, key_template()->code_size);
  write_key(bytes, 1);
  xom_template_patch(key_template(), code, bytes);
  uint64_t masked;
  scan_unmask(&masked, code + xom_template_sites(key_template())->offset, 8);
  scan_add(masked, 0, false);
  xom_wipe(code, sizeof code);
  xom_wipe(bytes, sizeof bytes);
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
        !strstr(target, "memfd:xom"))
      continue;
    if (by_chmod)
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

static void hold_a_key(void) {
  prctl(PR_SET_DUMPABLE, dumpable);
  xom_init(XOM_ALLOW_UNENFORCED);
  key = make_key(1);
  write(report[1], &key, sizeof key);
  pause();
}

static void try_each_path(void) {
  CHECK_EQUAL(pipe(report), 0);
  pid_t holder = spawn(hold_a_key);
  CHECK_EQUAL(read(report[0], &key, sizeof key), sizeof key);
  const char *code = (const char *)key.entry - key_template()->entry;
  watch_code();
  char memory[32];
  snprintf(memory, sizeof memory, "/proc/%d/mem", holder);
#define REPORT(path, shown) printf("%s %s, ", path, (shown) ? "READS" : "fails")
  REPORT("process_vm_readv", vm_read_shows_key(holder, code));
  REPORT("fd", folder_shows_key(holder, "fd", false));
  REPORT("map_files", folder_shows_key(holder, "map_files", false));
  REPORT("mem", file_shows_key(memory, (off_t)code));
  REPORT("ptrace", ptrace_shows_key(holder, code));
  REPORT("chmod", folder_shows_key(holder, "fd", true));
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

static bool keeps_copy;

static void use_key_and_abort(void) {
  static uint8_t copy[KEY_SIZE];
  if (keeps_copy)
    write_key(copy, 1);
  key = make_key(1);
  check_key(&key, 1);
  abort();
}

static int dump_core(void) {
  int status;
  waitpid(spawn(use_key_and_abort), &status, 0);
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
  int core = dump_core();
  keeps_copy = true;
  int control = dump_core();
  rmdir(folder);
  watch_key(1);
  watch_code();
  CHECK(!core_shows_key(core));
  CHECK(core_shows_key(control));
}

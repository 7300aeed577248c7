// SPDX-License-Identifier: MIT
// What /dev/xom keeps from a process's owner and from a scan of RAM, and the
// rules of its interface.

#include "hostile/requests.h"
#include "victim.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xom/driver.h>

static uint64_t code[WORDS];

static void use_once(void) { use_stub(&(uint64_t){1}, &(uint64_t){0}, 1); }

static bool by_proc_mem(void) {
  use_once();
  int memory = open("/proc/self/mem", O_RDONLY);
  require(memory >= 0, "/proc/self/mem");
  return pread(memory, code, code_size(), (uintptr_t)stub.entry) > 0 &&
         is_the_code(code);
}

static bool by_mprotect(void) {
  return mprotect((void *)stub.entry, PAGE, PROT_READ) == 0 &&
         is_the_code(stub.entry);
}

static bool by_ptrace(void) {
  pid_t child = fork();
  if (child == 0) {
    use_once();
    ptrace(PTRACE_TRACEME);
    raise(SIGSTOP);
    _exit(0);
  }
  int status;
  require(waitpid(child, &status, 0) == child && WIFSTOPPED(status),
          "a tracee");
  for (size_t at = 0; at < code_size(); at += 8)
    code[at / 8] = ptrace(PTRACE_PEEKTEXT, child, (char *)stub.entry + at);
  kill(child, SIGKILL);
  return is_the_code(code);
}

static bool ram_has_key(void) {
  return ask_kernel(HOSTILE_FIND, NULL, inverted_key_word(0)) > 0 ||
         ask_kernel(HOSTILE_FIND, NULL, inverted_key_word(1)) > 0;
}

// The module puts a task to sleep in a page fault, with the stub's registers.
static bool by_context_switch(void) {
  int module = open("/dev/hostile", O_RDONLY);
  uint64_t *in = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, module, 0);
  require(in != MAP_FAILED && !ram_has_key(), "no key in RAM beforehand");
  pid_t child = fork();
  if (child == 0) {
    use_stub(in, &(uint64_t){0}, 1);
    _exit(0);
  }
  require(ask_kernel(HOSTILE_AWAIT_SLEEPER, NULL, 0) == 0, "a sleeper");
  bool found = ram_has_key();
  kill(child, SIGKILL);
  return found;
}

static bool after_death(void) {
  int channel[2];
  require(pipe(channel) == 0, "pipe");
  // The child makes the only stub, of a region of its own.
  if (fork() == 0) {
    make_stub();
    use_once();
    long frame = ask_kernel(HOSTILE_LOCATE, stub.entry, 0);
    require(ask_kernel(HOSTILE_READ, code, frame) == 0 && is_the_code(code),
            "the stub in its frame");
    write(channel[1], &frame, sizeof frame);
    write(channel[1], code, code_size());
    raise(SIGKILL);
  }
  long frame;
  uint64_t after[WORDS];
  close(channel[1]);
  wait(NULL);
  require(read(channel[0], &frame, sizeof frame) > 0 &&
              read(channel[0], code, code_size()) > 0 &&
              ask_kernel(HOSTILE_READ, after, frame) == 0,
          "the dead stub's frame");
  return memcmp(code, after, code_size()) == 0;
}

#define REFUSED(call, error)                                                   \
  require((long)(call) == -1 && errno == (error), #call " gives " #error)

static int map_region(size_t size, int protection, int flags) {
  int device = open("/dev/" XOM_DEVICE_NAME, O_RDWR);
  require(device >= 0, "the device");
  return mmap(NULL, size, protection, flags, device, 0) == MAP_FAILED ? -1
                                                                      : device;
}

static void check_interface(void) {
  enum { SET_MDWE = 65, NOBODY = 65534 };
  REFUSED(map_region(PAGE, PROT_READ | PROT_EXEC, MAP_SHARED), EACCES);
  REFUSED(map_region(PAGE, PROT_EXEC, MAP_PRIVATE), EACCES);
  REFUSED(map_region(XOM_LARGEST_REGION + PAGE, PROT_EXEC, MAP_SHARED), EINVAL);

  struct xom_info info;
  int region = map_region(PAGE, PROT_EXEC, MAP_SHARED);
  require(ioctl(region, XOM_GET_INFO, &info) == 0, "XOM_GET_INFO");
  REFUSED(mmap(NULL, PAGE, PROT_EXEC, MAP_SHARED, region, 0), EBUSY);
  REFUSED(pread(region, code, 8, 0), EINVAL);
  REFUSED(pwrite(region, code, 8, 4), EINVAL);
  REFUSED(pwrite(region, code, info.unit + 1, PAGE - info.unit), EINVAL);
  REFUSED(pwrite(region, (void *)8, 8, 0), EFAULT);

  require(pwrite(region, code, 8, info.unit) == 8, "a first write");
  REFUSED(pwrite(region, code, info.unit + 1, 0), EEXIST);
  require(pwrite(region, code, info.unit, 0) == info.unit, "a neighbour");
  struct xom_range range = {info.unit, 1};
  require(ioctl(region, XOM_WIPE, &range) == 0, "a wipe");
  REFUSED(ioctl(region, XOM_WIPE, (&(struct xom_range){0, -1})), EINVAL);

  int status;
  if (fork() == 0) {
    REFUSED(pwrite(region, code, 8, info.unit), EPERM);
    REFUSED(ioctl(region, XOM_WIPE, &range), EPERM);
    setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){2 * PAGE, 2 * PAGE});
    require(setuid(NOBODY) == 0, "setuid");
    require(map_region(2 * PAGE, PROT_EXEC, MAP_SHARED) >= 0,
            "within the limit");
    REFUSED(map_region(PAGE, PROT_EXEC, MAP_SHARED), EAGAIN);
    _exit(0);
  }
  require(wait(&status) > 0 && status == 0, "the child's checks");
  require(pwrite(region, code, 8, info.unit) == 8, "a write after a wipe");
  require(prctl(SET_MDWE, 1L, 0L, 0L, 0L) == 0, "PR_SET_MDWE");
  REFUSED(pwrite(region, code, 8, 2 * info.unit), EACCES);
  puts("interface: ok");
}

int main(int argc, char **argv) {
  static const struct attempt attempts[] = {
      {"/proc/PID/mem", by_proc_mem}, {"ptrace", by_ptrace},
      {"mprotect", by_mprotect},      {"interrupts", by_interrupts},
      {"faults", by_faults},          {"context switch", by_context_switch},
      {"after death", after_death}};
  if (argc > 1)
    check_interface();
  else
    run_attempts(attempts, sizeof attempts / sizeof *attempts);
}

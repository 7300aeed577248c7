// SPDX-License-Identifier: MIT
// Keys on both sides of a fork.

#include "cases.h"
#include "region.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct xom_stub first, second;

// Parent and child take turns, with no descriptor that the child could close.
static atomic_uint *turn;

static void set_up(void) {
  xom_init(XOM_ALLOW_UNENFORCED);
  first = make_key(1);
  second = make_key(2);
  turn = mmap(NULL, sizeof *turn, PROT_READ | PROT_WRITE,
              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

static void await(unsigned wanted) {
  for (int waited = 0; *turn != wanted; waited++) {
    CHECK(waited < 120000);
    usleep(1000);
  }
}

static void churn(unsigned base) {
  static _Thread_local struct xom_stub stubs[200];
  unsigned count = 200 / slowdown();
  for (unsigned i = 0; i < count; i++)
    stubs[i] = make_key(base + i);
  for (unsigned i = 0; i < count; i++) {
    check_key(&stubs[i], base + i);
    xom_stub_destroy(&stubs[i]);
  }
}

static void free_second_then_use_first(void) {
  closefrom(3);
  xom_stub_destroy(&second);
  struct xom_stub own = make_key(3);
  churn(1000);
  *turn = 1;
  await(2);
  check_key(&first, 1);
  check_key(&own, 3);
  const void *slot = own.entry;
  xom_stub_destroy(&own);
  CHECK(is_wiped(slot));
}

CASE(fork, neither_side_disturbs_the_other) {
  set_up();
  pid_t child = spawn(free_second_then_use_first);
  await(1);
  const void *slot = first.entry;
  xom_stub_destroy(&first);
  churn(2000);
  check_key(&second, 2);
  CHECK(!is_wiped(slot));
  *turn = 2;
  finish(child);

  // The next call of the library makes up for the wipe that had to wait.
  struct xom_stub later = make_key(4);
  CHECK(later.entry == slot || is_wiped(slot));
  check_key(&second, 2);
}

static void free_both(void) {
  xom_stub_destroy(&first);
  xom_stub_destroy(&second);
  CHECK_EQUAL(stub_mapping_bytes(), 0);
  *turn = 1;
  await(2);
}

CASE(fork, a_child_that_is_done_delays_no_wipe) {
  set_up();
  pid_t child = spawn(free_both);
  await(1);
  const void *slot = first.entry;
  check_key(&first, 1);
  xom_stub_destroy(&first);
  CHECK(is_wiped(slot));
  *turn = 2;
  finish(child);
}

static void use_first_later(void) {
  await(1);
  check_key(&first, 1);
  *turn = 2;
}

static void crash_later(void) {
  expect_crash();
  use_first_later();
}

// The control: the pages really are shared.
CASE(fork, a_wipe_that_did_not_wait_would_crash_the_child) {
  set_up();
  pid_t child = spawn(crash_later);
  struct xom_region *region = (struct xom_region *)first.arena;
  CHECK_EQUAL(xom_region_wipe(region, 0, region->size), XOM_OK);
  *turn = 1;
  finish_crashed(child);
}

static void leave_a_grandchild(void) {
  if (fork() == 0) {
    use_first_later();
    _exit(EXIT_SUCCESS);
  }
}

CASE(fork, a_grandchild_keeps_its_keys) {
  set_up();
  finish(spawn(leave_a_grandchild));
  xom_stub_destroy(&first);
  churn(1000);
  *turn = 1;
  await(2);
}

CASE(fork, a_parent_that_closes_descriptors_spares_its_child) {
  set_up();
  pid_t child = spawn(use_first_later);
  closefrom(3);
  xom_stub_destroy(&first);
  churn(1000);
  *turn = 1;
  finish(child);
}

static size_t stub_descriptors(void) {
  size_t count = 0;
  DIR *folder = opendir("/proc/self/fd");
  for (struct dirent *entry; (entry = readdir(folder));) {
    char target[64] = "";
    readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1);
    count += strstr(target, "memfd:xom") || strstr(target, "/dev/xom");
  }
  closedir(folder);
  return count;
}

static void work_unprivileged(void) {
  CHECK(stub_descriptors() == 0 && !find_window());
  // As a server's worker does, which leaves it not dumpable.
  if (getuid() == 0)
    CHECK_EQUAL(setuid(65534), 0);
  check_key(&first, 1);
  churn(1000);
}

CASE(fork, a_worker_cannot_write_its_parents_code) {
  set_up();
  CHECK_EQUAL(stub_descriptors() + (find_window() != NULL), 1);
  finish(spawn(work_unprivileged));
}

static void use_and_make(void) {
  check_key(&first, 1);
  struct xom_stub own = make_key(5);
  check_key(&own, 5);
}

CASE(fork, repeated_forks_use_no_more_memory) {
  set_up();
  size_t mapped = stub_mapping_bytes();
  for (unsigned number = 10; number < 30; number++) {
    finish(spawn(use_and_make));
    make_key(number);
  }
  CHECK_EQUAL(stub_mapping_bytes(), mapped);
}

static unsigned generation;

static void serve(void) {
  do {
    check_key(&first, 100 + generation);
    struct xom_stub session = make_key(generation);
    check_key(&session, generation);
    xom_stub_destroy(&session);
    usleep(100);
  } while (*turn <= generation);
}

// As nginx does: new keys, new workers, and only then an end to the old ones.
CASE(fork, reloads_under_load) {
  set_up();
  xom_stub_destroy(&second);
  size_t one_arena = stub_mapping_bytes();
  pid_t old_worker = 0;
  for (generation = 0; generation < 20; generation++) {
    struct xom_stub old_key = first;
    first = make_key(100 + generation);
    xom_stub_destroy(&old_key);
    pid_t worker = spawn(serve);
    *turn = generation;
    if (old_worker)
      finish(old_worker);
    old_worker = worker;
    CHECK_EQUAL(stub_mapping_bytes(), one_arena);
    CHECK(stub_descriptors() <= 2);
  }
  *turn = generation;
  finish(old_worker);
}

static atomic_bool forked;

static void *churn_until_forked(void *unused) {
  while (!forked)
    churn(1000);
  return unused;
}

CASE(fork, fork_while_another_thread_makes_keys) {
  set_up();
  pthread_t thread;
  CHECK_EQUAL(pthread_create(&thread, NULL, churn_until_forked, NULL), 0);
  for (int i = 0; i < 20; i++)
    finish(spawn(use_and_make));
  forked = true;
  pthread_join(thread, NULL);
}

CASE(fork, a_bare_clone_has_no_stubs) {
  set_up();
  pid_t child = _Fork();
  if (child == 0) {
    CHECK_EQUAL(stub_mapping_bytes(), 0);
    xom_stub_destroy(&first);
    check_error(try_key(&first, 3), XOM_ERR_SYSTEM, "cloned without fork()");
    _exit(EXIT_SUCCESS);
  }
  finish(child);
  check_key(&first, 1);
}

// SPDX-License-Identifier: MIT
// Making and freeing stubs, and the limits that it meets.

#include "cases.h"
#include "derive.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t open_descriptors(void) {
  size_t count = 0;
  DIR *folder = opendir("/proc/self/fd");
  while (readdir(folder))
    count++;
  closedir(folder);
  return count;
}

CASE(pool, slots_are_shared_padded_and_wiped) {
  xom_init(XOM_ALLOW_UNENFORCED);
  struct xom_stub stubs[3] = {make_key(0), make_key(1), make_key(2)};
  const char *middle = stubs[1].entry;
  CHECK_EQUAL((uintptr_t)stubs[0].entry / 4096, (uintptr_t)middle / 4096);
  const char *start = middle - key_template()->entry;
  CHECK(holds_traps(start - 16, 16));
  CHECK(holds_traps(start + key_template()->code_size, 16));
  check_key(&stubs[1], 1);

  CHECK(!is_wiped(middle));
  xom_stub_destroy(&stubs[1]);
  CHECK(is_wiped(middle));
  xom_stub_destroy(&stubs[1]);

  // The CPU must not go on running what the slot held before.
  for (unsigned number = 3; number < 100; number++) {
    stubs[1] = make_key(number);
    CHECK_EQUAL(stubs[1].entry, middle);
    check_key(&stubs[1], number);
    xom_stub_destroy(&stubs[1]);
  }
  check_key(&stubs[0], 0);
  check_key(&stubs[2], 2);
}

// The dummy key's template, with unused bytes after its code.
static struct xom_template *padded_template(size_t code_size) {
  const struct xom_template *model = key_template();
  struct xom_template *copy = calloc(1, model->size + code_size);
  memcpy(copy, model, model->size);
  copy->code_offset = model->size;
  copy->code_size = code_size;
  memcpy((void *)xom_template_code(copy), xom_template_code(model),
         model->code_size);
  return copy;
}

static void derive_key(void *secrets, const void *number) {
  write_key(secrets, *(const unsigned *)number);
}

CASE(pool, no_stub_crosses_a_page) {
  xom_init(XOM_ALLOW_UNENFORCED);
  const size_t sizes[] = {256, 1000, 2032, 2048, 4080, 4096};
  enum { SIZES = sizeof sizes / sizeof *sizes, KEYS = 200 };
  static struct xom_stub stubs[KEYS][XOM_MAX_STUBS];
  const struct xom_template *templates[SIZES];
  for (size_t i = 0; i < SIZES; i++)
    templates[i] = padded_template(sizes[i]);
  unsigned seed = 1;
  for (unsigned number = 0; number < KEYS; number++) {
    const struct xom_template *chosen[XOM_MAX_STUBS];
    size_t count = 1 + number % XOM_MAX_STUBS;
    for (size_t i = 0; i < count; i++)
      chosen[i] = templates[rand_r(&seed) % SIZES];
    CHECK_EQUAL(
        xom_stubs_derive(stubs[number], chosen, count, derive_key, &number),
        XOM_OK);
    for (size_t i = 0; i < count; i++) {
      uintptr_t start = (uintptr_t)stubs[number][i].entry - chosen[i]->entry;
      CHECK_EQUAL(start % XOM_ALIGNMENT, 0);
      CHECK(start % 4096 + chosen[i]->code_size <= 4096);
    }
  }
  for (unsigned number = 0; number < KEYS; number++) {
    for (size_t i = 0; i <= number % XOM_MAX_STUBS; i++)
      check_key(&stubs[number][i], number);
    xom_stub_destroy(stubs[number]);
  }
}

CASE(pool, bad_input_is_named) {
  xom_init(XOM_ALLOW_UNENFORCED);
  struct xom_stub stub;
  uint8_t key[KEY_SIZE] = {0};
  check_error(xom_init(1 << 9), XOM_ERR_ARGUMENT, "unknown options");
  check_error(xom_stub_create(&stub, key_template(), key, 16),
              XOM_ERR_KEY_LENGTH, "takes 32 bytes, not 16");
  check_error(xom_stub_create(&stub, key_template(), NULL, KEY_SIZE),
              XOM_ERR_ARGUMENT, "null");
  check_error(xom_stub_create(&stub, NULL, key, KEY_SIZE), XOM_ERR_TEMPLATE,
              "xomgen did not make it");
#define CHECK_REFUSED(field, value, status, words)                             \
  do {                                                                         \
    struct xom_template changed = *key_template();                             \
    changed.field = (value);                                                   \
    check_error(xom_stub_create(&stub, &changed, key, KEY_SIZE), status,       \
                words);                                                        \
    CHECK(!stub.entry && !stub.arena);                                         \
  } while (0)
  CHECK_REFUSED(magic, 0, XOM_ERR_TEMPLATE, "xomgen did not make it");
  CHECK_REFUSED(version, 9, XOM_ERR_TEMPLATE, "its version is 9");
  CHECK_REFUSED(arch, 0, XOM_ERR_TEMPLATE, "another architecture");
  CHECK_REFUSED(code_size, 4097, XOM_ERR_TEMPLATE, "4097 bytes of code");
  CHECK_REFUSED(entry, 4096, XOM_ERR_TEMPLATE, "entry is outside");
  CHECK_REFUSED(features, 1ull << 40, XOM_ERR_CPU, "unknown extension");
}

CASE(pool, a_built_in_key_is_moved) {
  xom_init(XOM_ALLOW_UNENFORCED);
  size_t size = key_template()->code_size;
  struct xom_template *keyed = padded_template(size);
  uint8_t key[KEY_SIZE], *code = (uint8_t *)xom_template_code(keyed);
  write_key(key, 7);
  xom_template_patch(keyed, code, key);
  keyed->flags |= XOM_TEMPLATE_KEYED;

  struct xom_stub stub;
  CHECK_EQUAL(xom_stub_create(&stub, keyed, NULL, 0), XOM_OK);
  check_key(&stub, 7);
  for (size_t i = 0; i < size; i++)
    CHECK_EQUAL(code[i], 0);
  check_error(xom_stub_create(&stub, keyed, NULL, 0), XOM_ERR_TEMPLATE,
              "wiped when it was first used");
}

CASE(pool, stubs_are_locked_and_not_dumped) {
  xom_init(XOM_ALLOW_UNENFORCED);
  struct xom_stub stub = make_key(1);
  CHECK_EQUAL(mprotect((char *)stub.entry - (uintptr_t)stub.entry % 4096, 1,
                       PROT_WRITE),
              -1);
  char line[256];
  FILE *maps = fopen("/proc/self/smaps", "r");
  while (fgets(line, sizeof line, maps) && !strstr(line, " --xs "))
    continue;
  while (fgets(line, sizeof line, maps) && !strstr(line, "VmFlags:"))
    continue;
  CHECK(strstr(line, has_driver() ? " pf " : " lo ") && strstr(line, " dd "));
}

CASE(limits, many_keys_under_a_small_lock_limit) {
  enum { KEYS = 100000, LIMIT = 64 << 10 };
  static struct xom_stub stubs[KEYS];
  CHECK_EQUAL(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){LIMIT, LIMIT}), 0);
  become_unprivileged();
  size_t descriptors = open_descriptors();
  CHECK_EQUAL(xom_init(XOM_ALLOW_UNENFORCED), XOM_OK);

  unsigned made = 0;
  enum xom_status status;
  while ((status = try_key(&stubs[made], made)) == XOM_OK)
    CHECK(++made < KEYS);
  check_error(status, XOM_ERR_LOCK_LIMIT, "RLIMIT_MEMLOCK is 64 KiB");
  CHECK(stub_mapping_bytes() >= LIMIT / 2);

  CHECK_EQUAL(xom_init(XOM_ALLOW_UNENFORCED | XOM_ALLOW_SWAP), XOM_OK);
  for (; made < KEYS; made++)
    stubs[made] = make_key(made);
  // The unlocked arenas have room, and are no way round the option.
  struct xom_stub refused;
  xom_init(XOM_ALLOW_UNENFORCED);
  check_error(try_key(&refused, 0), XOM_ERR_LOCK_LIMIT, "RLIMIT_MEMLOCK");
  // In an order that empties every arena late.
  for (unsigned i = 0; i < KEYS; i++) {
    unsigned number = i * 7919 % KEYS;
    check_key(&stubs[number], number);
    xom_stub_destroy(&stubs[number]);
  }
  CHECK(stub_mapping_bytes() <= 16 << 10);
  CHECK(open_descriptors() <= descriptors + 1);
}

CASE(pool, other_limits_are_named) {
  struct rlimit old;
  getrlimit(RLIMIT_FSIZE, &old);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, old.rlim_max});
  enum xom_status status = xom_init(XOM_ALLOW_UNENFORCED);
  setrlimit(RLIMIT_FSIZE, &old);
  if (!has_driver())
    check_error(status, XOM_ERR_SYSTEM, "RLIMIT_FSIZE");

  // Each step of opening an arena runs out in turn.
  size_t descriptors = open_descriptors();
  getrlimit(RLIMIT_NOFILE, &old);
  struct xom_stub stub;
  for (rlim_t limit = 3;; limit++) {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit, old.rlim_max});
    status = try_key(&stub, 1);
    setrlimit(RLIMIT_NOFILE, &old);
    if (status == XOM_OK)
      break;
    check_error(status, XOM_ERR_SYSTEM, "Too many open files");
    CHECK_EQUAL(open_descriptors(), descriptors);
    CHECK_EQUAL(stub_mapping_bytes(), 0);
  }
  check_key(&stub, 1);
}

CASE(pool, a_root_folder_without_proc) {
  xom_init(XOM_ALLOW_UNENFORCED);
  make_key(1);
  const char *missing = find_window()  ? ""
                        : has_driver() ? "/dev/xom"
                                       : "/proc";
  char folder[] = "/tmp/xom-root-XXXXXX";
  CHECK(mkdtemp(folder) && chdir(folder) == 0 && rmdir(folder) == 0);
  if (chroot(".") != 0)
    skip("the test may not call chroot");
  struct xom_stub stub = make_key(2);
  check_key(&stub, 2);
  // This one needs a mapping of its own.
  uint8_t key[KEY_SIZE] = {0};
  check_error(xom_stub_create(&stub, padded_template(2048), key, KEY_SIZE),
              *missing ? XOM_ERR_SYSTEM : XOM_OK, missing);
}

CASE(pool, a_reused_descriptor_gets_no_key) {
  xom_init(XOM_ALLOW_UNENFORCED);
  struct xom_stub kept = make_key(1), freed = make_key(2);
  bool has_window = find_window();
  closefrom(3);
  int log = memfd_create("log", 0);
  for (int number = log + 1; number < 32; number++)
    dup2(log, number);

  xom_stub_destroy(&freed);
  struct xom_stub later = make_key(3);
  check_key(&kept, 1);
  check_key(&later, 3);
  size_t mapped = stub_mapping_bytes();
  const void *slot = kept.entry;
  xom_stub_destroy(&kept);
  CHECK(is_wiped(slot));
  CHECK_EQUAL(stub_mapping_bytes() < mapped, !has_window);
  for (int number = log; number < 32; number++) {
    struct stat file;
    CHECK_EQUAL(fstat(number, &file), 0);
    CHECK_EQUAL(file.st_size, 0);
  }
}

CASE(pool, standard_descriptors_stay_free) {
  close(STDIN_FILENO);
  close(STDERR_FILENO);
  xom_init(XOM_ALLOW_UNENFORCED);
  make_key(1);
  CHECK_EQUAL(open("/dev/null", O_RDWR), STDIN_FILENO);
  CHECK_EQUAL(open("/dev/null", O_RDWR), STDERR_FILENO);
}

static void *churn(void *first) {
  enum { LIVE = 20 };
  struct xom_stub stubs[LIVE];
  for (unsigned round = 0; round < 20 / slowdown(); round++) {
    unsigned base = (uintptr_t)first + round * LIVE;
    for (unsigned i = 0; i < LIVE; i++)
      stubs[i] = make_key(base + i);
    for (unsigned i = 0; i < LIVE; i++) {
      check_key(&stubs[i], base + i);
      xom_stub_destroy(&stubs[i]);
    }
  }
  return NULL;
}

static atomic_bool churned;

static void *keep_calling(void *stub) {
  while (!churned)
    check_key(stub, 0);
  check_key(stub, 0);
  return NULL;
}

// The control writes the usual way, by changing the page's protection.
static void unprotect_beside_a_running_stub(void) {
  expect_crash();
  struct xom_stub stub = make_key(0);
  pthread_t caller;
  CHECK_EQUAL(pthread_create(&caller, NULL, keep_calling, &stub), 0);
  mprotect((char *)stub.entry - (uintptr_t)stub.entry % 4096, 1, PROT_NONE);
  churned = true;
  pthread_join(caller, NULL);
}

CASE(pool, threads_churn_beside_a_running_stub) {
  xom_init(XOM_ALLOW_UNENFORCED);
  finish_crashed(spawn(unprotect_beside_a_running_stub));
  struct xom_stub stub = make_key(0);
  pthread_t caller, churners[8];
  CHECK_EQUAL(pthread_create(&caller, NULL, keep_calling, &stub), 0);
  for (uintptr_t i = 0; i < 8; i++)
    CHECK_EQUAL(pthread_create(&churners[i], NULL, churn, (void *)(i << 16)),
                0);
  for (size_t i = 0; i < 8; i++)
    pthread_join(churners[i], NULL);
  churned = true;
  pthread_join(caller, NULL);
}

static void *make_while_cancelled(void *stub) {
  pthread_cancel(pthread_self());
  *(struct xom_stub *)stub = make_key(1);
  return NULL;
}

CASE(pool, cancellation_does_not_keep_the_lock) {
  xom_init(XOM_ALLOW_UNENFORCED);
  struct xom_stub stub = {0};
  pthread_t thread;
  CHECK_EQUAL(pthread_create(&thread, NULL, make_while_cancelled, &stub), 0);
  pthread_join(thread, NULL);
  check_key(&stub, 1);
  xom_stub_destroy(&stub);
}

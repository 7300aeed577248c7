// Function pointers work wherever they are kept, in both stored forms.
// RUN: %{run-hardened} %s
// RUN: %{run-hardened} %s -fsanitize=regvault-fnptr-address
// SPDX-License-Identifier: MIT
#include "../Inputs/expect.h"
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>

typedef int (*fn)(int);
typedef int (*plain_fn)(int) __regvault_plain;

static int next(int x) { return x + 1; }
static int twice(int x) { return 2 * x; }
extern int absent(int) __attribute__((weak));

struct ops {
  int id;
  fn cb, pair[2];
  struct {
    fn inner;
  };
  plain_fn by_type;
  fn by_field __regvault_plain;
};
struct __regvault_plain foreign {
  fn cb;
};
struct __attribute__((packed)) packed {
  char tag;
  fn cb;
};
union either {
  fn cb;
  long number;
  struct ops ops;
};
struct flexible {
  int count;
  fn list[];
};

#define OPS {1, next, {twice}, {next}, twice, next}
struct ops writable = OPS;
const struct ops constants[2] = {OPS, OPS};
const fn table[2][2] = {{next, NULL}, {absent, twice}};
__attribute__((weak)) fn replaceable = next;
__attribute__((section("own_section"))) const fn in_section = twice;
struct foreign shared = {next};
struct packed unaligned = {'p', twice};
union either unions[] = {{.cb = next}, {.number = 5}, {.ops = OPS}};
struct flexible flexible = {2, {next, twice}};
fn *literal = (fn[]){next, twice};
_Atomic fn atomic = next;
_Thread_local fn per_thread;

static int constructed;
static void construct(void) { constructed = 1; }
__attribute__((section(".init_array"),
               used)) static void (*early)(void) = construct;

static volatile int signalled;
static void on_signal(int number) { signalled = number; }

#if __has_feature(regvault_fnptr)
#define IS_HIDDEN(object, offset, function)                                    \
  (STORED(object, offset) != (uintptr_t)(function))
#else
#define IS_HIDDEN(object, offset, function)                                    \
  (STORED(object, offset) == (uintptr_t)(function))
#endif

NOINLINE static void expect_ops(const struct ops *o) {
  EXPECT(o->cb(1) == 2 && o->pair[0](4) == 8 && !o->pair[1] &&
         o->inner == next);
  EXPECT(o->by_type == twice && o->by_field == next);
  EXPECT(IS_HIDDEN(o, offsetof(struct ops, cb), next));
  EXPECT(IS_HIDDEN(o, offsetof(struct ops, pair), twice));
  EXPECT(IS_HIDDEN(o, offsetof(struct ops, inner), next));
  EXPECT(STORED(o, offsetof(struct ops, pair[1])) == 0);
  EXPECT(STORED(o, offsetof(struct ops, by_type)) == (uintptr_t)twice);
  EXPECT(STORED(o, offsetof(struct ops, by_field)) == (uintptr_t)next);
}

NOINLINE static void replace(fn *slot, fn with) {
  *OPAQUE(&with) ? *slot = with : 0;
}

NOINLINE static int call_variadic(int x, ...) {
  va_list arguments;
  va_start(arguments, x);
  x = va_arg(arguments, fn)(x);
  va_end(arguments);
  return x;
}

static void static_objects(int one) {
  expect_ops(OPAQUE(&writable));
  expect_ops(OPAQUE(&constants[one]));
  expect_ops(OPAQUE(&unions[2].ops));
  EXPECT(table[one][one](3) == 6 && !table[0][one] && !table[one][0]);
  EXPECT(IS_HIDDEN(table, 0, next) && IS_HIDDEN(&in_section, 0, twice));
  EXPECT(replaceable(1) == 2 && (*OPAQUE(&in_section))(1) == 2);
  EXPECT(STORED(&shared, 0) == (uintptr_t)next && shared.cb == next);
  EXPECT(OPAQUE(&unaligned)->cb == twice && flexible.list[one] == twice);
  EXPECT(OPAQUE(unions)->cb == next && OPAQUE(unions)[1].number == 5);
  EXPECT(literal[one] == twice && constructed && !per_thread);
}

static void punning(int one) {
  fn f, list[3] = {next, twice};
  void *address = (void *)twice;
  *(void **)&f = address;
  EXPECT(*OPAQUE(&f) == twice && *(fn *)&address == twice);
  EXPECT(((void **)list)[one] == address &&
         *(uintptr_t *)&f == (uintptr_t)twice);
  memcpy(&list[2], &address, sizeof address);
  memcpy(&address, &list[0], sizeof address);
  EXPECT(OPAQUE(list)[2] == twice && address == (void *)next);
  union either u = {next};
  EXPECT(*(volatile fn *)&u.cb == next && u.number == (long)next);
  memset(list, 0, sizeof list);
  EXPECT(!OPAQUE(list)[one]);
}

int main(int one, char **arguments) {
  static_objects(one);
  punning(one);

  struct ops local = OPS;
  expect_ops(OPAQUE(&local));
  fn chosen = next;
  for (int i = 0; i < one + 2; i++)
    chosen = chosen == next ? twice : next;
  EXPECT(chosen == twice && (fn){next}(1) == 2 &&
         call_variadic(4, chosen) == 8);
  replace(&chosen, next);
  replace(&local.pair[one], twice);
  EXPECT(chosen == next && local.pair[1] == twice);

  fn expected = twice;
  EXPECT(!atomic_compare_exchange_strong(&atomic, &expected, twice));
  EXPECT(expected == next && atomic_exchange(&atomic, NULL) == next && !atomic);
  EXPECT(__sync_bool_compare_and_swap(OPAQUE(&chosen), next, twice));
  EXPECT(__atomic_load_n(OPAQUE(&chosen), __ATOMIC_ACQUIRE) == twice);

  struct sigaction action = {.sa_handler = on_signal};
  sigaction(SIGUSR1, &action, NULL);
  raise(SIGUSR1);
  EXPECT(signalled == SIGUSR1);
}

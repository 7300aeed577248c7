// Every kind of __rand__ value reads back, wherever it lives.
// RUN: %{run-hardened} %s
// SPDX-License-Identifier: MIT
#include "../Inputs/expect.h"
#include <stdatomic.h>

typedef struct {
  unsigned val;
} kuid_t;
typedef unsigned short secret_t __rand__;
struct mixed {
  char tag;
  uint64_t wide;
  short pair[2];
  struct {
    float x, y;
  } points[2];
};

struct all {
  _Bool on __rand__;
  char tail;
  signed char small __rand__;
  secret_t named;
  int word __rand__;
  long wide __rand__;
  long fast __rand_unchecked__;
  unsigned moved __rand_movable__;
  const char *text __rand__;
  double real __rand__;
  _Complex float z __rand__;
  kuid_t uid __rand__;
  unsigned char key[19] __rand__;
  uint64_t grid[2][3] __rand__;
  struct mixed nested __rand__;
  volatile int flag __rand__;
  _Atomic int counter __rand__;
  struct {
    int (*call)(int) __rand__;
  };
};

static int twice(int x) { return 2 * x; }

#define VALUES                                                                 \
  {                                                                            \
    1, 't', -3, 65535, -5, -(6L << 40), -7, 8, "text", 1.5, 2 + 3i, {11},      \
        "key", {{1, 2, 3}, {-4}}, {'m', 1UL << 63, {5, -6}, {{1, 2}, {3, 4}}}, \
        9, 10, {                                                               \
      twice                                                                    \
    }                                                                          \
  }

struct all initialised = VALUES;
const struct all constant = VALUES;
struct all zeroed, table[3] = {[1] = VALUES};
struct all *literal = &(struct all)VALUES;
unsigned global __rand__ = 77;
static long global_array[] __rand__ = {1, -2, 3};
secret_t tentative, tentative_array[];

NOINLINE static void expect_values(const struct all *a, int one) {
  EXPECT(a->on && a->tail == 't' && a->small == -3 && a->named == 65535);
  EXPECT(a->word == -5 && a->wide == -(6L << 40) && a->fast == -7);
  EXPECT(a->moved == 8 && !strcmp(a->text, "text") && a->real == 1.5);
  EXPECT(a->z == 2 + 3i && a->uid.val == 11 && a->flag == 9);
  EXPECT(a->key[one] == 'e' && a->key[17 + one] == 0);
  EXPECT(a->grid[one - 1][one + 1] == 3 && a->grid[one][0] == -4UL);
  EXPECT(a->nested.wide == 1UL << 63 && a->nested.pair[one] == -6);
  EXPECT(a->nested.points[one].x == 3 && a->call(21) == 42);
  struct mixed copy = a->nested;
  EXPECT(copy.tag == 'm' && copy.points[1].y == 4 && copy.pair[0] == 5);
}

NOINLINE static void expect_zero(const struct all *a) {
  EXPECT(!a->on && !a->wide && !a->fast && !a->text && !a->uid.val);
  EXPECT(!a->key[18] && !a->grid[1][2] && !a->nested.points[1].y && !a->call);
}

NOINLINE static kuid_t next_uid(kuid_t uid) { return (kuid_t){uid.val + 1}; }
NOINLINE static struct mixed make_mixed(void) { return (struct mixed){'q'}; }

#define READ_ONCE(x) (*(const volatile __typeof__(x) *)&(x))
#define WRITE_ONCE(x, value)                                                   \
  ({                                                                           \
    __typeof__(&(x)) slot = &(x);                                              \
    *(volatile __typeof__(x) *)slot = (value);                                 \
  })

__attribute__((always_inline)) static inline void
read_sized(const volatile void *from, void *to, int size) {
  switch (size) {
  case 4:
    *(uint32_t *)to = *(const volatile uint32_t *)from;
    break;
  case 8:
    *(uint64_t *)to = *(const volatile uint64_t *)from;
    break;
  default:
    memcpy(to, (const void *)from, size);
  }
}

NOINLINE static void update(struct all *a, size_t three) {
  a->on = 0;
  a->small--;
  a->wide >>= 8;
  a->uid = next_uid(a->uid);
  EXPECT(a->tail == 't' && a->small == -4 && a->wide == -(6L << 32));
  EXPECT(a->uid.val == 12);

  WRITE_ONCE(a->word, 123);
  int word;
  read_sized(&a->word, &word, sizeof word);
  EXPECT(READ_ONCE(a->word) == 123 && word == 123);
  ((unsigned char *)&a->word)[1] = 1;
  EXPECT(a->word == 123 + 256);

  char text[8] = {0};
  memmove(a->key + 1, a->key, three);
  memset(&a->key[4], 'x', three);
  memcpy(text, a->key, 7);
  EXPECT(!strcmp(text, "kkeyxxx"));
  memmove(a->key, a->key + 1, 6);
  EXPECT(a->key[a->key[18]] == 'k' && a->key[1] == 'e');

  int expected = 10;
  EXPECT(atomic_compare_exchange_strong(&a->counter, &expected, 20));
  EXPECT(!atomic_compare_exchange_strong(&a->counter, &expected, 30));
  EXPECT(expected == 20 && atomic_fetch_sub(&a->counter, 25) == 20);
  EXPECT(++a->counter == -4);
  EXPECT(atomic_exchange(&a->counter, 1) == -4);
  __atomic_store_n(&a->fast, 1L << 40, __ATOMIC_RELEASE);
  EXPECT(__sync_add_and_fetch(&a->fast, 1) == (1L << 40) + 1);
}

int main(int one, char **arguments) {
  static struct all static_local = VALUES;
  struct all local = VALUES, empty = {0}, called = {.nested = make_mixed()};
  const struct all *filled[] = {&initialised, &constant,     &table[1],
                                literal,      &static_local, &local};
  for (size_t i = 0; i < sizeof filled / sizeof *filled; i++)
    expect_values(OPAQUE(filled[i]), one);
  expect_zero(OPAQUE(&zeroed));
  expect_zero(OPAQUE(&table[2]));
  expect_zero(OPAQUE(&empty));
  EXPECT(OPAQUE(&called)->nested.tag == 'q');
  EXPECT(global++ == 77 && global_array[one] == -2 && !tentative);
  EXPECT(!tentative_array[one - 1]);
  update(OPAQUE(&local), one + 2);
  EXPECT((size_t)&((struct all *)0)->word == offsetof(struct all, word));
}

// Each way of copying an object leaves the copy readable.
// RUN: %{run-hardened} %s
// RUN: %{run-hardened} %s -fsanitize=regvault-fnptr-address
// SPDX-License-Identifier: MIT
#include "../Inputs/expect.h"
#include <stdarg.h>

typedef int (*fn)(int);
struct obj {
  int id;
  fn cb;
  unsigned uid __rand__;
  uint64_t caps __rand__;
};
struct tiny {
  float weight __rand__;
};
struct outer {
  char name[3];
  struct obj inner[9];
};
struct message {
  unsigned uid __rand__;
  char text[];
};

static int next(int x) { return x + 1; }

NOINLINE static struct obj make(int id) {
  return (struct obj){id, next, 1000 + id, (uint64_t)id << 40};
}

NOINLINE static int is(const struct obj *o, int id) {
  return o->id == id && o->cb(1) == 2 && o->uid == 1000U + id &&
         o->caps == (uint64_t)id << 40;
}

NOINLINE static int by_value(struct obj o, int id) { return is(&o, id); }
NOINLINE static struct tiny doubled(struct tiny t) {
  t.weight *= 2;
  return t;
}

NOINLINE static int variadic(int id, ...) {
  va_list arguments;
  va_start(arguments, id);
  struct tiny t = va_arg(arguments, struct tiny);
  struct obj o = va_arg(arguments, struct obj);
  va_end(arguments);
  return t.weight == 3 && is(&o, id);
}

NOINLINE static void *kmemdup(const void *from, size_t size) {
  return memcpy(malloc(size), from, size);
}

static void in_the_language(int one) {
  struct obj a = make(1), b = a, c;
  c = b = make(2);
  *OPAQUE(&a) = *OPAQUE(&a);
  EXPECT(is(&a, 1) && is(&b, 2) && is(&c, 2) && by_value(a, 1));
  c = one ? a : b;
  EXPECT(is(&c, 1) && by_value(({ make(3); }), 3) && make(4).uid == 1004);
  struct tiny t = doubled((struct tiny){1.5});
  EXPECT(variadic(2, t, b));

  struct outer first = {"ab", {a, [8] = b}}, second = *OPAQUE(&first);
  EXPECT(is(&second.inner[0], 1) && is(&second.inner[8], 2));
  EXPECT(!second.inner[4].uid && !second.inner[4].cb);
  struct outer updated = {.inner[0] = a, .inner[0].uid = 5};
  EXPECT(OPAQUE(&updated)->inner[0].uid == 5 &&
         updated.inner[0].caps == a.caps);

  // Copying is not reading, so what was never set may be copied.
  struct obj *partial = malloc(sizeof *partial);
  OPAQUE(partial)->id = 7;
  c = *partial;
  EXPECT(OPAQUE(&c)->id == 7);
}

static void through_the_library(size_t count) {
  struct obj *many = calloc(count, sizeof *many), one = make(9), other;
  EXPECT(!OPAQUE(many)[count - 1].uid && !many[0].cb);
  for (size_t i = 0; i < count; i++)
    many[i] = make(i);
  memmove(many + 1, many, (count - 1) * sizeof *many);
  memcpy(many, &one, sizeof one);
  EXPECT(is(&many[0], 9) && is(&many[1], 0) && is(&many[count - 1], count - 2));

  size_t bytes = 100000 * sizeof(struct obj);
  many = realloc(OPAQUE(many), bytes);
  EXPECT(is(&many[2], 1) && is(kmemdup(&many[2], sizeof *many), 1));
  memset(many, 0, 2 * sizeof *many);
  EXPECT(!OPAQUE(many)[1].caps && is(&many[2], 1));
  memset(&other, 0xff, sizeof other);
  EXPECT(OPAQUE(&other)->uid == ~0U && other.caps == ~0UL);

  char buffer[1 + sizeof one];
  memcpy(buffer + 1, &one, sizeof one);
  memcpy(&other, buffer + 1, sizeof one);
  EXPECT(is(&other, 9));
  other = make(1);
  memcpy(&other, &one, offsetof(struct obj, caps));
  EXPECT(OPAQUE(&other)->uid == 1009 && other.caps == 1UL << 40);

  memcpy(opaque(&other), opaque(&one), sizeof one);
  regvault_rekey(&other, &one, 1);
  EXPECT(is(&other, 9));

  struct message *first = malloc(sizeof *first + 64), *second = malloc(128);
  first->uid = 3;
  strcpy(first->text, "a payload that is longer than the header");
  memcpy(second, first, sizeof *first + count * 10);
  EXPECT(OPAQUE(second)->uid == 3 && !strcmp(second->text, first->text));
}

static void with_flexible_arrays(size_t count) {
  struct list {
    unsigned length __rand__;
    struct obj each[];
  } *list = calloc(1, sizeof *list + count * sizeof *list->each);
  EXPECT(!OPAQUE(list)->length && !list->each[count - 1].caps);
  list->each[count - 1] = make(4);
  list = realloc(OPAQUE(list), sizeof *list + 100000 * sizeof *list->each);
  EXPECT(!list->length && is(&list->each[count - 1], 4));

  // The type that counts is the one that the memory is used as.
  char *bytes = calloc(count, sizeof(struct obj));
  EXPECT(!OPAQUE(bytes)[offsetof(struct obj, uid)]);
}

struct movable {
  unsigned uid __rand_movable__;
};

static int by_uid(const void *a, const void *b) {
  return (int)(((const struct movable *)a)->uid -
               ((const struct movable *)b)->uid);
}

int main(int one, char **arguments) {
  in_the_language(one);
  through_the_library(one + 5);
  with_flexible_arrays(one + 2);
  struct movable list[] = {{3}, {1}, {2}};
  qsort(list, 3, sizeof *list, by_uid);
  EXPECT(list[0].uid == 1 && list[2].uid == 3);
}

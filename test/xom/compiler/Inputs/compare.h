/* SPDX-License-Identifier: MIT */
/*
 * The program for generate.py's routines. Each stub must agree with its ordinary build, and leave
 * the same registers under any key. With an argument, it calls each just once.
 */
#include "leftovers.h"

enum { MAX_COUNT = 4 };
typedef uint64_t routine(uint64_t *out, const uint64_t *in, size_t count,
                         uint64_t salt);

static void fill(void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((uint8_t *)bytes)[i] = rand() % 4 ? rand() : -(rand() % 2);
}

static void agree(routine *plain, const struct xom_template *stub,
                  size_t count) {
  uint64_t in[MAX_COUNT + 1], salt, got[4 + MAX_COUNT] = {0},
                                            expected[4 + MAX_COUNT] = {0};
  fill(key, stub->key_size);
  fill(in, sizeof in);
  fill(&salt, sizeof salt);
  uint64_t result = xom_call(load(stub, key), (uintptr_t)got, (uintptr_t)in,
                             count, salt, 0, 0);
  REQUIRE(result == plain(expected, in, count, salt));
  REQUIRE(!memcmp(got, expected, sizeof got));
}

static void leave_nothing(const struct xom_template *stub) {
  static uint64_t in[MAX_COUNT + 1], out[4 + MAX_COUNT];
  static struct leftovers runs[2];
  for (int run = 0; run < 2; run++) {
    fill(key, stub->key_size);
    fill(in, sizeof in);
    runs[run] = leftovers_of(
        load(stub, key),
        (uint64_t[]){(uintptr_t)out, (uintptr_t)in, MAX_COUNT, -1});
  }
  REQUIRE(SAME(general, runs[0], runs[1]) && SAME(vectors, runs[0], runs[1]));
}

static void check(const char *name, routine *plain,
                  const struct xom_template *stub, bool once) {
  puts(name);
  agree(plain, stub, 1);
  if (once)
    return;
  for (int run = 0; run < 20; run++)
    agree(plain, stub, run % (MAX_COUNT + 1));
  leave_nothing(stub);
}

int main(int argc, char **argv) {
#define CHECK(name) check(#name, name, &name##_template, argc > 1);
  ROUTINES(CHECK)
}

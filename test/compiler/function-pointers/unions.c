// A union of nothing but function pointers is encrypted, and moves like a struct.
// RUN: %{run-hardened} %s -fsanitize=regvault-fnptr-address
// RUN: env LEVELS=-O2 %{run-hardened} %s -fno-sanitize=regvault -DCONTROL
// SPDX-License-Identifier: MIT
#include "../Inputs/expect.h"

static int next(int x) { return x + 1; }

union hook {
  void (*any)(void);
  int (*unary)(int);
};
struct entry {
  int id;
  union hook hook;
};

const struct entry table[] = {{1, {.unary = next}}, {2}};

int main(void) {
  struct entry copy = OPAQUE(table)[0], bytes;
  memcpy(&bytes, OPAQUE(&copy), sizeof bytes);
  EXPECT(OPAQUE(&bytes)->hook.unary(1) == 2);
  EXPECT(OPAQUE(&bytes)->hook.any == (void (*)(void))next);
  EXPECT(!OPAQUE(table)[1].hook.unary);
  EXPECT((STORED(table, offsetof(struct entry, hook)) == (uintptr_t)next) ==
         IS_CONTROL);
}

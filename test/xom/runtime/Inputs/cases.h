// SPDX-License-Identifier: MIT
// Each case runs in a process of its own, where libxom has not been used yet.

#ifndef TEST_CASES_H
#define TEST_CASES_H

#include "check.h"
#include "process.h"
#include "scan.h"

#include <sys/types.h>
#include <xom.h>
#include <xom/template.h>

void add_case(const char *group, const char *name, void (*run)(void));

#define CASE(group, name)                                                      \
  static void name(void);                                                      \
  __attribute__((constructor)) static void add_##name(void) {                  \
    add_case(#group, #name, name);                                             \
  }                                                                            \
  static void name(void)

#define CHECK(condition) CHECK_EQUAL(!!(condition), true)

// Checks a failure's status, and that its message has these words.
void check_error(enum xom_status status, enum xom_status expected,
                 const char *words);
_Noreturn void skip(const char *reason);

// Runs `body` in a child; `finish` checks that it passed.
pid_t spawn(void (*body)(void));
void finish(pid_t child);
// For controls: the child calls `expect_crash`, and must then take a fault.
void expect_crash(void);
void finish_crashed(pid_t child);
void become_unprivileged(void);

// Dummy keys are known by number, and are in clear only on their way in.
enum { KEY_SIZE = 32 };
const struct xom_template *key_template(void);
void write_key(uint8_t key[KEY_SIZE], unsigned number);
enum xom_status try_key(struct xom_stub *stub, unsigned number);
struct xom_stub make_key(unsigned number);
void check_key(const struct xom_stub *stub, unsigned number);
uint64_t hold_key(const struct xom_stub *stub, uint64_t rounds);
// Has the scanner look for it, also in the form that it takes in code.
void watch_key(unsigned number);

// Whether these bytes of a stub's page are all traps. It lifts the protection
// for a moment, as any code in the process could. The driver forbids that, so
// there it runs the first instruction.
bool holds_traps(const void *code, size_t size);
bool is_wiped(const void *entry);

#endif

// SPDX-License-Identifier: MIT

#include "scan.h"
#include "process.h"

#include <errno.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TABLE_BITS = 15, PAGE = 4096 };

// The scan reads freed and poisoned memory too.
#define UNCHECKED __attribute__((no_sanitize("address", "thread")))

static struct needle {
  uint64_t masked;
  unsigned kinds;
  bool aligned;
} table[1 << TABLE_BITS];

static struct needle *place_of(uint64_t masked) {
  size_t index = masked * 0x9e3779b97f4a7c15 >> (64 - TABLE_BITS);
  while (table[index].kinds && table[index].masked != masked)
    index = (index + 1) % (1 << TABLE_BITS);
  return &table[index];
}

void scan_add(uint64_t masked, unsigned kind, bool aligned) {
  struct needle *needle = place_of(masked);
  *needle = (struct needle){masked, needle->kinds | 1u << kind, aligned};
}

void scan_forget(void) { memset(table, 0, sizeof table); }

UNCHECKED unsigned scan_bytes(const void *bytes, size_t size) {
  unsigned found = 0;
  for (size_t at = 0; at + 8 <= size; at++) {
    uint64_t word;
    __builtin_memcpy_inline(&word, (const char *)bytes + at, 8);
    if (word == 0)
      continue;
    word ^= SCAN_MASK * 0x0101010101010101;
    // Or the compiler might unmask the needle instead.
    __asm__("" : "+r"(word));
    const struct needle *needle = place_of(word);
    if (!needle->aligned || at % 8 == 0)
      found |= needle->kinds;
  }
  return found;
}

static bool can_load(const char *page) {
  struct timespec no_wait = {0};
  return syscall(SYS_futex, page, FUTEX_WAIT_PRIVATE, 1, &no_wait) == 0 ||
         errno != EFAULT;
}

UNCHECKED static bool is_blank(const char *page) {
  uint64_t any = 0;
  for (size_t i = 0; i < PAGE / 8; i++)
    any |= ((const uint64_t *)page)[i];
  return any == 0;
}

// Terabytes that describe the program's memory, and hold none of it.
static bool is_shadow(const struct mappings *mapping) {
  return (__has_feature(address_sanitizer) ||
          __has_feature(thread_sanitizer)) &&
         mapping->end - mapping->start >= 128 << 20;
}

unsigned scan_memory(bool with_stubs) {
  unsigned found = 0;
  struct mappings all;
  for (read_mappings(&all); next_mapping(&all);) {
    if ((all.is_stubs && !with_stubs) || strncmp(all.rights, "---", 3) == 0 ||
        is_shadow(&all))
      continue;
    for (const char *page = all.start; page < all.end; page += PAGE)
      if (can_load(page) && !is_blank(page)) {
        bool runs_on = page + PAGE < all.end && can_load(page + PAGE);
        found |= scan_bytes(page, PAGE + (runs_on ? 7 : 0));
      }
  }
  return found;
}

void scan_unmask(void *secret, const void *masked, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((volatile uint8_t *)secret)[i] =
        ((const volatile uint8_t *)masked)[i] ^ SCAN_MASK;
}

// SPDX-License-Identifier: MIT
// Just enough of Linux for a static program that computes: standard input and
// output, memory, and guard pages. A fault finds no handler and stops Bochs.

#include "layout.h"

#include <asm/prctl.h>
#include <asm/unistd.h>
#include <elf.h>
#include <linux/errno.h>
#include <stddef.h>

enum { PAGE = 4096, PRESENT = 1, WRITABLE = 2, CONSOLE_PORT = 0xe9 };
enum { SHUTDOWN_PORT = 0x8900, MSR_FS_BASE = 0xc0000100 };

enum { ATA_DATA = 0x1f0, ATA_COUNT = 0x1f2, ATA_STATUS = 0x1f7, SECTOR = 512 };

// As __main__.py writes it.
static const struct {
  uint64_t program_len, input_len;
  // The ELF file, then standard input.
  char contents[];
} *const disk = (const void *)DISK_COPY;

// mmap takes memory from the top of the heap, and brk from the bottom.
static uintptr_t mapped, program_break, input_done;

static void copy(uintptr_t to, const void *from, size_t len) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(len)::"memory");
}

static void put(uint16_t port, const char *text, size_t len) {
  __asm__ volatile("rep outsb" : "+S"(text), "+c"(len) : "d"(port) : "memory");
}

static uint8_t get(uint16_t port) {
  uint8_t byte;
  __asm__ volatile("inb %%dx" : "=a"(byte) : "d"(port));
  return byte;
}

static void read_sectors(uint32_t first, uint8_t count) {
  enum { USE_LBA = 0xe0, READ = 0x20, BUSY = 0x80, HAS_DATA = 0x08 };
  const char command[] = {count, first, first >> 8, first >> 16, USE_LBA, READ};
  for (size_t i = 0; i < sizeof command; i++)
    put(ATA_COUNT + i, &command[i], 1);
  for (uintptr_t to = DISK_COPY + first * SECTOR; count; count--) {
    while ((get(ATA_STATUS) & (BUSY | HAS_DATA)) != HAS_DATA)
      continue;
    size_t words = SECTOR / 4;
    __asm__ volatile("rep insl"
                     : "+D"(to), "+c"(words)
                     : "d"(ATA_DATA)
                     : "memory");
  }
}

static void read_disk(void) {
  enum { AT_ONCE = 63 };
  uint32_t done = 0;
  do {
    read_sectors(done, AT_ONCE);
    done += AT_ONCE;
  } while (done * SECTOR < sizeof *disk + disk->program_len + disk->input_len);
}

static void flush_translations(void) {
  __asm__ volatile("mov %0, %%cr3" ::"r"((uintptr_t)TOP_LEVEL) : "memory");
}

static void protect(uintptr_t start, size_t len, uint64_t access) {
  for (uintptr_t page = start; page < start + len; page += PAGE)
    ((uint64_t *)PAGE_TABLES)[page / PAGE] = page | access;
  flush_translations();
}

// Returns its entry point.
uintptr_t load_program(void) {
  protect(0, MEMORY_END, PRESENT | WRITABLE);
  for (uintptr_t table = 0; table < MEMORY_END >> 21; table++)
    ((uint64_t *)DIRECTORY)[table] =
        (PAGE_TABLES + table * PAGE) | PRESENT | WRITABLE;
  protect(0, PAGE, 0);
  mapped = DISK_COPY;
  program_break = HEAP;

  read_disk();
  const Elf64_Ehdr *file = (const void *)disk->contents;
  const Elf64_Phdr *parts = (const void *)(disk->contents + file->e_phoff);
  for (int i = 0; i < file->e_phnum; i++)
    if (parts[i].p_type == PT_LOAD)
      copy(parts[i].p_vaddr, disk->contents + parts[i].p_offset,
           parts[i].p_filesz);

  // No arguments and no environment; any bytes will do for AT_RANDOM.
  const uint64_t stack[] = {0,         0,   0,       AT_PAGESZ, PAGE,
                            AT_RANDOM, ROM, AT_NULL, 0};
  copy(PROGRAM_STACK, stack, sizeof stack);
  put(CONSOLE_PORT, "[start]\n", 8);
  return file->e_entry;
}

static size_t read_input(uintptr_t to, size_t len) {
  size_t left = disk->input_len - input_done;
  len = len < left ? len : left;
  copy(to, disk->contents + disk->program_len + input_done, len);
  input_done += len;
  return len;
}

static void shut_down(long status) {
  put(CONSOLE_PORT, status ? "[exit 1]\n" : "[exit 0]\n", 9);
  put(SHUTDOWN_PORT, "Shutdown", 8);
}

long system_call(uintptr_t a, uintptr_t b, uintptr_t c, long number) {
  switch (number) {
  case __NR_read:
    return read_input(b, c);
  case __NR_write:
    put(CONSOLE_PORT, (const char *)b, c);
    return c;
  case __NR_brk:
    return program_break = a >= HEAP && a <= mapped ? a : program_break;
  case __NR_mmap:
    if (b + PAGE > mapped - program_break)
      return -ENOMEM;
    return mapped = (mapped - b) & -(uintptr_t)PAGE;
  case __NR_mprotect:
    protect(a, b, c ? PRESENT | WRITABLE : 0);
    return 0;
  case __NR_arch_prctl:
    if (a != ARCH_SET_FS)
      return -EINVAL;
    __asm__ volatile("wrmsr" ::"c"(MSR_FS_BASE), "a"(b), "d"(0));
    return 0;
  case __NR_getrandom:
    copy(a, (const void *)ROM, b);
    return b;
  case __NR_futex:
  case __NR_madvise:
  case __NR_rt_sigprocmask:
    return 0;
  case __NR_tgkill: // From abort(), which would go on to halt for ever.
    shut_down(1);
    return 0;
  case __NR_exit_group:
    shut_down(a);
    return 0;
  default:
    return -ENOSYS;
  }
}

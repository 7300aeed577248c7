// SPDX-License-Identifier: MIT
//
// Runs before a hardened program or shared library does, and encrypts its
// static objects.

#include "runtime.h"

#include <elf.h>
#include <regvault/slots.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#define FROM_LINKER extern __attribute__((visibility("hidden")))

FROM_LINKER const Elf64_Ehdr __ehdr_start;
FROM_LINKER const struct regvault_slot __start_regvault_slots[]
    __attribute__((weak));
FROM_LINKER const struct regvault_slot __stop_regvault_slots[]
    __attribute__((weak));

const char regvault_runtime __asm__(REGVAULT_RUNTIME_SYMBOL_NAME) = 0;

static bool holds_a_slot(uintptr_t start, uintptr_t end) {
  for (const struct regvault_slot *slot = __start_regvault_slots;
       slot < __stop_regvault_slots; slot++) {
    uintptr_t address = (uintptr_t)regvault_slot_address(slot);
    if (start <= address && address < end)
      return true;
  }
  return false;
}

// Adds EXTRA to the protection of each read-only segment that holds a slot.
static void protect_constants(int extra) {
  const Elf64_Phdr *segments =
      (const Elf64_Phdr *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
  const Elf64_Phdr *end_of_segments = segments + __ehdr_start.e_phnum;
  uintptr_t page = getauxval(AT_PAGESZ), bias = 0;

  for (const Elf64_Phdr *segment = segments; segment < end_of_segments;
       segment++)
    if (segment->p_type == PT_LOAD && segment->p_offset == 0)
      bias = (uintptr_t)&__ehdr_start - segment->p_vaddr;

  for (const Elf64_Phdr *segment = segments; segment < end_of_segments;
       segment++) {
    bool is_relro = segment->p_type == PT_GNU_RELRO;
    uintptr_t start = bias + segment->p_vaddr, end = start + segment->p_memsz;
    if (!(is_relro ||
          (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))) ||
        !holds_a_slot(start, end))
      continue;
    // The loader leaves RELRO's last, partial page writable for what follows.
    start &= -page;
    end = (is_relro ? end : end + page - 1) & -page;
    int protection = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    if (mprotect((void *)start, end - start, protection | extra) != 0)
      regvault_fail("cannot change the protection of constant data");
  }
}

static void start(void) {
  regvault_report_faults();
  protect_constants(PROT_WRITE);
  regvault_apply_slots(__start_regvault_slots, __stop_regvault_slots);
  protect_constants(0);
}

// A program's turn comes before that of any library, which might call into it.
#ifdef REGVAULT_SHARED
__attribute__((section(".init_array.0"), used))
#else
__attribute__((section(".preinit_array"), used))
#endif
static void (*const run_first)(void) = start;

// SPDX-License-Identifier: MIT

#include "arch.h"
#include "error.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xom/template.h>

const struct xom_machine xom_machine = {XOM_ARCH_AARCH64, 0, XOM_EPAN};

uint64_t xom_detect_features(void) {
  uint64_t lacks = ~getauxval(AT_HWCAP);
  return (lacks & (HWCAP_AES | HWCAP_PMULL) ? 0 : XOM_AARCH64_AES) |
         (lacks & HWCAP_SHA2 ? 0 : XOM_AARCH64_SHA2) |
         (lacks & HWCAP_SHA3 ? 0 : XOM_AARCH64_SHA3);
}

const char *xom_why_unenforced(void) {
  return "the CPU or the kernel has no EPAN (Armv8.7, CONFIG_ARM64_EPAN)";
}

enum xom_status xom_sync_code(char *code, size_t size, bool readable) {
  enum { COHERENT = 3 << 28 }; // CTR_EL0's IDC and DIC
  uint64_t cache_type;
  __asm__ volatile("dsb ish\n"
                   "mrs %0, ctr_el0"
                   : "=r"(cache_type)::"memory");
  if ((cache_type & COHERENT) == COHERENT)
    return XOM_OK;

  // Cache maintenance by address needs read permission. The kernel does it when
  // it next maps a page that was written, so have the pages mapped again. A
  // neighbour that runs meanwhile takes a minor fault and notices nothing.
  size_t lead = (uintptr_t)code % getpagesize();
  if (madvise(code - lead, lead + size, MADV_DONTNEED_LOCKED) != 0)
    return xom_fail_call("madvise(MADV_DONTNEED_LOCKED), new in Linux 5.18");
  // Locked pages must be mapped to stay locked. This fails only where the
  // caller has allowed swap, or has lowered the limit since.
  mlock(code - lead, lead + size);
  // User-mode emulators go by the maintenance instructions alone.
  if (readable)
    __builtin___clear_cache(code, code + size);
  return XOM_OK;
}

__attribute__((naked)) void xom_wipe_registers(void) {
  __asm__(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18\n"
          "mov x\\n, xzr\n"
          ".endr\n"
          ".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,"
          "30,31\n"
          "movi v\\n\\().16b, #0\n"
          ".endr\n"
          // The low halves of these are the caller's.
          ".irp n, 8,9,10,11,12,13,14,15\n"
          "fmov d\\n, d\\n\n"
          ".endr\n"
          "ret");
}

__attribute__((naked)) void xom_wipe_stack(size_t size, uintptr_t limit) {
  __asm__("mov x2, sp\n"
          "sub x0, x2, x0\n"
          "cmp x0, x1\n"
          "csel x0, x0, x1, hi\n"
          "1: sub x2, x2, #16\n"
          "cmp x2, x0\n"
          "b.lo 2f\n"
          "stp xzr, xzr, [x2]\n"
          "b 1b\n"
          "2: ret");
}

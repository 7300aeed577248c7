// SPDX-License-Identifier: MIT

#include "arch.h"
#include "error.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xom/template.h>

const struct xom_machine xom_machine = {XOM_ARCH_RISCV64, 0, XOM_PAGE_TABLES};

// From Linux's <asm/hwprobe.h> and <linux/prctl.h>, newer than Debian 12's.
enum { SYS_HWPROBE = 258, KEY_EXTENSIONS = 4 };
enum { GET_VECTOR_CONTROL = 70, VECTOR_MASK = 3, VECTOR_OFF = 1 };

uint64_t xom_detect_features(void) {
  static const unsigned feature_of_bit[] = {
      [2] = XOM_RISCV64_V,
      [3] = XOM_RISCV64_ZBA,
      [4] = XOM_RISCV64_ZBB,
      [7] = XOM_RISCV64_ZBC,
      [8] = XOM_RISCV64_ZBKB,
      [9] = XOM_RISCV64_ZBKC,
      [10] = XOM_RISCV64_ZBKX,
      [11] = XOM_RISCV64_ZKND,
      [12] = XOM_RISCV64_ZKNE,
      [13] = XOM_RISCV64_ZKNH,
      [17] = XOM_RISCV64_ZVBB | XOM_RISCV64_ZVKB,
      [18] = XOM_RISCV64_ZVBC,
      [19] = XOM_RISCV64_ZVKB,
      [20] = XOM_RISCV64_ZVKG,
      [21] = XOM_RISCV64_ZVKNED,
      [22] = XOM_RISCV64_ZVKNHA,
      [23] = XOM_RISCV64_ZVKNHB | XOM_RISCV64_ZVKNHA,
      [35] = XOM_RISCV64_ZICOND,
  };
  struct {
    int64_t key;
    uint64_t bits;
  } pair = {KEY_EXTENSIONS, 0};
  if (syscall(SYS_HWPROBE, &pair, 1L, 0L, NULL, 0L) != 0)
    return 0;
  uint64_t features = 0;
  for (size_t bit = 0; bit < sizeof feature_of_bit / sizeof(unsigned); bit++)
    if (pair.bits >> bit & 1)
      features |= feature_of_bit[bit];
  // The system may have turned vectors off for this process.
  if ((prctl(GET_VECTOR_CONTROL, 0L, 0L, 0L, 0L) & VECTOR_MASK) == VECTOR_OFF)
    features &= ~(uint64_t)XOM_RISCV64_V;
  return features;
}

const char *xom_why_unenforced(void) {
  return "the kernel or emulator lets programs read execute-only pages";
}

enum xom_status xom_sync_code(char *code, size_t size, bool readable) {
  (void)readable;
  // The C library would go through the vDSO, which is empty in QEMU's user
  // mode.
  if (syscall(SYS_riscv_flush_icache, code, code + size, 0L) != 0)
    return xom_fail_call("riscv_flush_icache");
  return XOM_OK;
}

void xom_wipe_registers(void) {
  if (xom_cpu_features() & XOM_RISCV64_V)
    __asm__ volatile(".option push\n"
                     ".option arch, +v\n"
                     "vsetvli t0, zero, e8, m8, ta, ma\n"
                     ".irp n, 0,8,16,24\n"
                     "vmv.v.i v\\n, 0\n"
                     ".endr\n"
                     ".option pop" ::
                         : "t0");
  __asm__ volatile(".irp r, a0,a1,a2,a3,a4,a5,a6,a7,t0,t1,t2,t3,t4,t5,t6\n"
                   "li \\r, 0\n"
                   ".endr" ::
                       : "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0",
                         "t1", "t2", "t3", "t4", "t5", "t6");
}

__attribute__((naked)) void xom_wipe_stack(size_t size, uintptr_t limit) {
  __asm__("mv a2, sp\n"
          "sub a0, sp, a0\n"
          "bgeu a0, a1, 1f\n"
          "mv a0, a1\n"
          "1: addi a2, a2, -8\n"
          "bltu a2, a0, 2f\n"
          "sd zero, 0(a2)\n"
          "j 1b\n"
          "2: ret");
}

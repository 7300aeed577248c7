// SPDX-License-Identifier: MIT

#include "arch.h"

#include <cpuid.h>
#include <xom/template.h>

const struct xom_machine xom_machine = {XOM_ARCH_X86_64, 0xcc,
                                        XOM_PROTECTION_KEYS};

// Registers that the kernel must save, as bits of XCR0.
enum { YMM = 0x06, ZMM = 0xe6 };
enum { LEAF1_ECX, LEAF7_EBX, LEAF7_ECX, CPUID_WORDS };

static void read_cpuid(unsigned words[CPUID_WORDS]) {
  unsigned unused;
  __get_cpuid(1, &unused, &unused, &words[LEAF1_ECX], &unused);
  __get_cpuid_count(7, 0, &unused, &words[LEAF7_EBX], &words[LEAF7_ECX],
                    &unused);
}

uint64_t xom_detect_features(void) {
  static const struct {
    unsigned feature, word, bit, state;
  } table[] = {
      {XOM_X86_64_SSSE3, LEAF1_ECX, bit_SSSE3, 0},
      {XOM_X86_64_SSE4_1, LEAF1_ECX, bit_SSE4_1, 0},
      {XOM_X86_64_AES, LEAF1_ECX, bit_AES, 0},
      {XOM_X86_64_PCLMUL, LEAF1_ECX, bit_PCLMUL, 0},
      {XOM_X86_64_MOVBE, LEAF1_ECX, bit_MOVBE, 0},
      {XOM_X86_64_SHA, LEAF7_EBX, bit_SHA, 0},
      {XOM_X86_64_BMI, LEAF7_EBX, bit_BMI, 0},
      {XOM_X86_64_BMI2, LEAF7_EBX, bit_BMI2, 0},
      {XOM_X86_64_ADX, LEAF7_EBX, bit_ADX, 0},
      {XOM_X86_64_GFNI, LEAF7_ECX, bit_GFNI, 0},
      {XOM_X86_64_AVX, LEAF1_ECX, bit_AVX, YMM},
      {XOM_X86_64_AVX2, LEAF7_EBX, bit_AVX2, YMM},
      {XOM_X86_64_VAES, LEAF7_ECX, bit_VAES, YMM},
      {XOM_X86_64_VPCLMULQDQ, LEAF7_ECX, bit_VPCLMULQDQ, YMM},
      {XOM_X86_64_AVX512F, LEAF7_EBX, bit_AVX512F, ZMM},
      {XOM_X86_64_AVX512VL, LEAF7_EBX, bit_AVX512VL, ZMM},
      {XOM_X86_64_AVX512BW, LEAF7_EBX, bit_AVX512BW, ZMM},
      {XOM_X86_64_AVX512DQ, LEAF7_EBX, bit_AVX512DQ, ZMM},
      {XOM_X86_64_AVX512IFMA, LEAF7_EBX, bit_AVX512IFMA, ZMM},
      {XOM_X86_64_AVX512VBMI, LEAF7_ECX, bit_AVX512VBMI, ZMM},
  };
  unsigned words[CPUID_WORDS] = {0}, saved = 0;
  read_cpuid(words);
  if (words[LEAF1_ECX] & bit_OSXSAVE)
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "rdx");
  uint64_t features = 0;
  for (size_t i = 0; i < sizeof table / sizeof *table; i++)
    if ((words[table[i].word] & table[i].bit) && !(table[i].state & ~saved))
      features |= table[i].feature;
  return features;
}

const char *xom_why_unenforced(void) {
  unsigned words[CPUID_WORDS] = {0};
  read_cpuid(words);
  return words[LEAF7_ECX] & bit_OSPKE
             ? "the process has no protection key free"
             : "the CPU or the kernel has no protection keys";
}

// The instruction cache is coherent.
enum xom_status xom_sync_code(char *code, size_t size, bool readable) {
  (void)code, (void)size, (void)readable;
  return XOM_OK;
}

void xom_wipe_registers(void) {
  uint64_t features = xom_cpu_features();
  if (features & XOM_X86_64_AVX512F)
    __asm__ volatile(".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "vpxord %zmm\\n, %zmm\\n, %zmm\\n\n"
                     ".endr");
  if (features & XOM_X86_64_AVX)
    __asm__ volatile("vzeroall");
  else
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                     "pxor %xmm\\n, %xmm\\n\n"
                     ".endr");
  __asm__ volatile(".irp r, eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\n"
                   "xor %%\\r, %%\\r\n"
                   ".endr" ::
                       : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10",
                         "r11", "cc");
}

__attribute__((naked)) void xom_wipe_stack(size_t size, uintptr_t limit) {
  __asm__("mov %rsp, %rcx\n"
          "neg %rdi\n"
          "add %rsp, %rdi\n"
          "cmp %rsi, %rdi\n"
          "cmovb %rsi, %rdi\n"
          "xor %eax, %eax\n"
          "sub %rdi, %rcx\n"
          "jbe 1f\n"
          "rep stosb\n"
          "1: ret");
}

// SPDX-License-Identifier: MIT
#include "step.h"

#define MSR(name, value)                                                       \
  __asm__ volatile("msr " #name ", %0" ::"r"((uint64_t)(value)))
#define MRS(name, variable) __asm__ volatile("mrs %0, " #name : "=r"(variable))
#define BIT(n) (UINT64_C(1) << (n))

#define SVC 0xd4000001U
#define MSR_OPCODE 0xd5000000U
#define MRS_OPCODE 0xd5200000U
enum { EC_UNKNOWN = 0, EC_SMC = 0x17, EC_SYSREG = 0x18, EC_INTEGRITY = 0x3f };

#define SCR_NON_SECURE_AARCH64 (BIT(0) | BIT(8) | BIT(10))
#define SPSR_MASKED 0x3c0
#define HCR_VM BIT(0)
#define HCR_TIDCP BIT(20)
#define HCR_RW BIT(31)
#define HCR_VHE_HOST (BIT(27) | BIT(34) | HCR_VM) // TGE and E2H override VM

// Stage 2 maps the gigabyte that holds RAM to itself.
#define VTCR_32_BITS_FROM_LEVEL_1 (32 | BIT(6))
static _Alignas(4096) const uint64_t stage2_table[4] = {[1] = 0x400007fd};

static const struct {
  unsigned el;
  uint64_t hcr;
} modes[] = {
    [FIRMWARE] = {3, 0},
    [KERNEL] = {1, 0},
    [USER] = {0, 0},
    [GUEST_KERNEL] = {1, HCR_VM},
    [GUEST_USER] = {0, HCR_VM},
    [HOST_KERNEL_AT_EL2] = {2, HCR_VHE_HOST},
    [HOST_USER_UNDER_EL2] = {0, HCR_VHE_HOST},
    [GUEST_KERNEL_WITH_TIDCP] = {1, HCR_VM | HCR_TIDCP},
};

void enter(uint64_t x[32]);

// EL1 and EL2 pass their exceptions on with an SMC. Returns where it was taken.
static unsigned read_exception(uint64_t *syndrome, uint64_t *pc) {
  uint64_t spsr, syndromes[4], pcs[4];
  MRS(spsr_el3, spsr);
  MRS(esr_el1, syndromes[1]);
  MRS(esr_el2, syndromes[2]);
  MRS(esr_el3, syndromes[3]);
  MRS(elr_el1, pcs[1]);
  MRS(elr_el2, pcs[2]);
  MRS(elr_el3, pcs[3]);
  unsigned el = syndromes[3] >> 26 == EC_SMC ? spsr >> 2 & 3 : 3;
  *syndrome = syndromes[el];
  *pc = pcs[el];
  return el;
}

static enum trap classify(const struct step *state, unsigned el) {
  if (state->pc_offset == 8)
    return NO_TRAP;
  switch (state->cause >> 26) {
  case EC_UNKNOWN:
    return ILLEGAL;
  case EC_INTEGRITY:
    return INTEGRITY;
  case EC_SYSREG:
    return el == 2 ? TO_HYPERVISOR : OTHER_TRAP;
  default:
    return OTHER_TRAP;
  }
}

void step(enum level level, uint32_t word, struct step *state) {
  // On a page of its own, so that other stores do not discard translations.
  static _Alignas(4096) volatile uint32_t code[1024];
  code[0] = word;
  code[1] = SVC;
  __asm__ volatile("dsb sy; isb");

  MSR(scr_el3, SCR_NON_SECURE_AARCH64);
  MSR(vtcr_el2, VTCR_32_BITS_FROM_LEVEL_1);
  MSR(vttbr_el2, stage2_table);
  MSR(hcr_el2, HCR_RW | modes[level].hcr);
  MSR(spsr_el3, SPSR_MASKED | modes[level].el << 2);
  MSR(elr_el3, code);
  enter(state->x);

  uint64_t pc;
  unsigned el = read_exception(&state->cause, &pc);
  state->pc_offset = pc - (uintptr_t)code;
  state->trap = classify(state, el);
}

bool range_exists(unsigned start, unsigned end) {
  return start == 0 || (end == 7 && start <= end);
}

uint32_t encode_cipher(struct regvault_operation operation) {
  return REGVAULT_AARCH64_ENCODE(operation.decrypt, operation.start != 0,
                                 operation.end - operation.start, operation.key,
                                 TWEAK, DATA);
}

uint32_t encode_read(unsigned number) {
  return MRS_OPCODE | number << 5 | DATA;
}

uint32_t encode_write(unsigned number) {
  return MSR_OPCODE | number << 5 | DATA;
}

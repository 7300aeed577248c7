// SPDX-License-Identifier: MIT
#include "step.h"

#define CSR_WRITE(name, value)                                                 \
  __asm__ volatile("csrw " #name ", %0" ::"r"((uint64_t)(value)))
#define CSR_READ(name, variable)                                               \
  __asm__ volatile("csrr %0, " #name : "=r"(variable))

enum { ECALL = 0x73, CSRRW = 0x1073, CSRRS = 0x2073, PMP_OPEN_NAPOT = 0x1f };
enum {
  CAUSE_ILLEGAL = 2,
  CAUSE_VIRTUAL_INSTRUCTION = 22,
  CAUSE_INTEGRITY = 24
};

#define MPP(mode) (UINT64_C(mode) << 11)
#define MPV (UINT64_C(1) << 39)

static const uint64_t mstatus_for[] = {
    [FIRMWARE] = MPP(3),           [KERNEL] = MPP(1),           [USER] = MPP(0),
    [GUEST_KERNEL] = MPP(1) | MPV, [GUEST_USER] = MPP(0) | MPV,
};

void enter(uint64_t x[32]);

static enum trap classify(const struct step *state) {
  if (state->pc_offset == 4)
    return NO_TRAP;
  switch (state->cause) {
  case CAUSE_ILLEGAL:
    return ILLEGAL;
  case CAUSE_INTEGRITY:
    return INTEGRITY;
  case CAUSE_VIRTUAL_INSTRUCTION:
    return TO_HYPERVISOR;
  default:
    return OTHER_TRAP;
  }
}

void step(enum level level, uint32_t word, struct step *state) {
  // On a page of its own, so that other stores do not discard translations.
  static _Alignas(4096) volatile uint32_t code[1024];
  code[0] = word;
  code[1] = ECALL;
  __asm__ volatile("fence.i");

  CSR_WRITE(pmpaddr0, -1);
  CSR_WRITE(pmpcfg0, PMP_OPEN_NAPOT);
  CSR_WRITE(mstatus, mstatus_for[level]);
  CSR_WRITE(mepc, code);
  enter(state->x);

  uint64_t pc;
  CSR_READ(mepc, pc);
  CSR_READ(mcause, state->cause);
  CSR_READ(mtval, state->trap_value);
  state->pc_offset = pc - (uintptr_t)code;
  state->trap = classify(state);
}

bool range_exists(unsigned start, unsigned end) { return start <= end; }

uint32_t encode_cipher(struct regvault_operation operation) {
  return REGVAULT_RISCV_ENCODE((uint32_t)operation.end, operation.start,
                               operation.decrypt, TWEAK, DATA, operation.key,
                               DATA);
}

uint32_t encode_read(unsigned number) {
  return number << 20 | DATA << 7 | CSRRS;
}

uint32_t encode_write(unsigned number) {
  return number << 20 | DATA << 15 | CSRRW;
}

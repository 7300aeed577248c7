/* SPDX-License-Identifier: MIT */
/* The engine as software sees it: CSRs on RISC-V, system registers on AArch64.
 */
#ifndef REGVAULT_REGISTERS_H
#define REGVAULT_REGISTERS_H

#include "engine.h"

enum regvault_register_kind {
  REGVAULT_REGISTER_KEY,
  REGVAULT_REGISTER_STATUS,
  REGVAULT_REGISTER_SCRATCH,
};

struct regvault_register {
  const char *name;
  unsigned number;
  enum regvault_register_kind kind;
  unsigned index; /* of the key or the scratch word */
  enum regvault_bank bank;
  bool high_half;
  bool firmware_only; /* belongs to M-mode or EL3 */
};

/* Each table ends with an entry that has no name. */
extern const struct regvault_register regvault_riscv_registers[];
extern const struct regvault_register regvault_aarch64_registers[];

/* Only firmware may see a key; other software can only replace it. */
static inline bool regvault_register_readable(const struct regvault_register *r,
                                              bool firmware) {
  return firmware || r->kind != REGVAULT_REGISTER_KEY;
}

uint64_t regvault_read_register(const struct regvault_engine *engine,
                                const struct regvault_register *r);

void regvault_write_register(struct regvault_engine *engine,
                             const struct regvault_register *r, uint64_t value,
                             bool firmware);

#endif

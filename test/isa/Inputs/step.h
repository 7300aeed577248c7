// SPDX-License-Identifier: MIT
//
// Runs one instruction at any privilege level and reports what it did. Tests
// themselves run as firmware, and most are the same for both architectures.
#ifndef TEST_STEP_H
#define TEST_STEP_H

#include "platform.h"
#include "registers.h"
#include "vectors.h"

enum level {
  FIRMWARE,
  KERNEL,
  USER,
  GUEST_KERNEL,
  GUEST_USER,
#ifdef __aarch64__
  HOST_KERNEL_AT_EL2,
  HOST_USER_UNDER_EL2,
  GUEST_KERNEL_WITH_TIDCP,
#endif
};

enum trap { NO_TRAP, ILLEGAL, INTEGRITY, TO_HYPERVISOR, OTHER_TRAP };

struct step {
  uint64_t x[32]; // in and out; on AArch64 x[31] is the stack pointer
  enum trap trap;
  uint64_t cause;      // mcause, or the whole syndrome
  uint64_t trap_value; // mtval
  uint64_t pc_offset;  // from the instruction to where it trapped
};

#ifdef __riscv
#define REGISTER_TABLE regvault_riscv_registers
#define GUEST_TRAP TO_HYPERVISOR
#else
#define REGISTER_TABLE regvault_aarch64_registers
#define GUEST_TRAP ILLEGAL
#endif

#define FOR_EACH_REGISTER(r)                                                   \
  for (const struct regvault_register *(r) = REGISTER_TABLE; (r)->name; (r)++)

// The registers that the convenience functions below use.
enum { DATA = 10, TWEAK = 11 };

// Each architecture provides these.
void step(enum level level, uint32_t word, struct step *state);
bool range_exists(unsigned start, unsigned end);
uint32_t encode_cipher(struct regvault_operation operation); // DATA, TWEAK
uint32_t encode_read(unsigned number);                       // into DATA
uint32_t encode_write(unsigned number);                      // from DATA

struct result {
  enum trap trap;
  uint64_t value;
};

struct result run(enum level level, uint32_t word, uint64_t data,
                  uint64_t tweak);
struct result encrypt(enum level level, unsigned key, uint64_t data);
struct result read_register(enum level level,
                            const struct regvault_register *r);
enum trap write_register(enum level level, const struct regvault_register *r,
                         uint64_t value);

const struct regvault_register *key_register(enum regvault_bank bank,
                                             unsigned key, bool high_half);
const struct regvault_register *status_register(void);

// Loads the key of the published vector.
void load_key(enum level level, enum regvault_bank bank, unsigned key);

// What the portable model gives under that key.
uint64_t expected_ciphertext(uint64_t plaintext, uint64_t tweak);
uint64_t bytes_in_range(uint64_t value, unsigned start, unsigned end);

#endif

// SPDX-License-Identifier: MIT
// RUN: %{riscv64-test} %s -o %t && %{riscv64-machine} %t
// RUN: %{aarch64-test} %s -o %t && %{aarch64-machine} %t
//
// Who may read and write each register.

#include "step.h"

static void check_supervisor(enum level level,
                             const struct regvault_register *r) {
  bool secret = r->firmware_only || r->kind == REGVAULT_REGISTER_KEY;
  CHECK_EQUAL(read_register(level, r).trap, secret ? ILLEGAL : NO_TRAP);
  CHECK_EQUAL(write_register(level, r, 0),
              r->firmware_only ? ILLEGAL : NO_TRAP);
}

#ifdef __riscv
// Setting or clearing single bits would reveal a key, so only a whole write that discards the old value passes.
static void check_every_csr_form(const struct regvault_register *r) {
  static const unsigned forms[] = {
      1, 2, 3, 5, 6, 7}; // csrrw, csrrs, csrrc, then with immediates
  for (unsigned i = 0; i < sizeof forms / sizeof *forms; i++)
    for (unsigned rd = 0; rd <= DATA; rd += DATA)
      for (unsigned source = 0; source <= TWEAK; source += TWEAK)
        for (int bits = -1; bits <= 1; bits++) {
          uint32_t word =
              r->number << 20 | source << 15 | forms[i] << 12 | rd << 7 | 0x73;
          bool allowed = forms[i] % 4 == 1 && rd == 0 && !r->firmware_only;
          CHECK_EQUAL(run(KERNEL, word, 0, bits).trap,
                      allowed ? NO_TRAP : ILLEGAL);
          CHECK_EQUAL(run(USER, word, 0, bits).trap, ILLEGAL);
          CHECK_EQUAL(run(FIRMWARE, word, 0, bits).trap, NO_TRAP);
        }
}
#endif

// No two registers share storage.
static void firmware_reads_back_everything(void) {
  FOR_EACH_REGISTER(r) {
    if (r->kind != REGVAULT_REGISTER_STATUS)
      CHECK_EQUAL(write_register(FIRMWARE, r, VECTOR_TWEAK + r->number),
                  NO_TRAP);
  }
  FOR_EACH_REGISTER(r) {
    CHECK_EQUAL(read_register(FIRMWARE, r).value,
                r->kind == REGVAULT_REGISTER_STATUS ? 0xfdff
                                                    : VECTOR_TWEAK + r->number);
  }
}

int main(void) {
  firmware_reads_back_everything();
  load_key(FIRMWARE, REGVAULT_BANK_KERNEL, REGVAULT_KEY_M);
  FOR_EACH_REGISTER(r) {
    CHECK_EQUAL(read_register(USER, r).trap, ILLEGAL);
    CHECK_EQUAL(write_register(USER, r, 0), ILLEGAL);
    check_supervisor(KERNEL, r);
#ifdef __aarch64__
    check_supervisor(HOST_KERNEL_AT_EL2, r);
#endif
  }
  CHECK_EQUAL(encrypt(KERNEL, REGVAULT_KEY_M, VECTOR_PLAINTEXT).value,
              VECTOR_CIPHERTEXT);

#ifdef __riscv
  FOR_EACH_REGISTER(r) {
    if (r->kind == REGVAULT_REGISTER_KEY)
      check_every_csr_form(r);
  }
#endif
  return 0;
}

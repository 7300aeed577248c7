// SPDX-License-Identifier: MIT
// RUN: %{riscv64-test} %s -o %t && %{riscv64-machine} %t
// RUN: %{aarch64-test} %s -o %t && %{aarch64-machine} %t
//
// A virtual machine can neither use nor change the host's keys.

#include "step.h"

#define FOR_EACH_KEY(key)                                                      \
  for (unsigned(key) = 0; (key) < REGVAULT_KEY_COUNT; (key)++)

static void check_host(enum level kernel, enum level user) {
  FOR_EACH_KEY(key) {
    CHECK_EQUAL(encrypt(kernel, key, VECTOR_PLAINTEXT).value,
                VECTOR_CIPHERTEXT);
    if (key != REGVAULT_KEY_M)
      CHECK_EQUAL(encrypt(user, key, VECTOR_PLAINTEXT).value,
                  VECTOR_CIPHERTEXT);
  }
}

static void check_guest(enum level level, enum trap register_trap) {
  FOR_EACH_KEY(key) {
    uint32_t decrypt =
        encode_cipher((struct regvault_operation){key, 0, 7, true});
    CHECK_EQUAL(encrypt(level, key, VECTOR_PLAINTEXT).trap, GUEST_TRAP);
    CHECK_EQUAL(run(level, decrypt, VECTOR_CIPHERTEXT, VECTOR_TWEAK).trap,
                GUEST_TRAP);
  }
  FOR_EACH_REGISTER(r) {
    enum trap expected = register_trap;
#ifdef __riscv
    if (r->firmware_only)
      expected = ILLEGAL;
#endif
    CHECK_EQUAL(read_register(level, r).trap, expected);
    CHECK_EQUAL(write_register(level, r, 0), expected);
  }
}

int main(void) {
  FOR_EACH_KEY(key) {
    load_key(FIRMWARE, REGVAULT_BANK_KERNEL, key);
    if (key != REGVAULT_KEY_M)
      load_key(KERNEL, REGVAULT_BANK_USER, key);
  }
  check_guest(GUEST_KERNEL, GUEST_TRAP);
  check_guest(GUEST_USER, GUEST_TRAP);
#ifdef __aarch64__
  check_guest(GUEST_KERNEL_WITH_TIDCP, TO_HYPERVISOR);
  check_host(HOST_KERNEL_AT_EL2, HOST_USER_UNDER_EL2);
#endif
  check_host(KERNEL, USER);
  return 0;
}

// SPDX-License-Identifier: MIT
// RUN: %{riscv64-test} %s -o %t
// RUN: %{control-machine} migrate %t.state %{riscv64-machine} %t
// RUN: %{control-machine} reset %t.state %{riscv64-machine} %t
// RUN: %{aarch64-test} %s -o %t
// RUN: %{control-machine} migrate %t.state %{aarch64-machine} %t
// RUN: %{control-machine} reset %t.state %{aarch64-machine} %t
//
// Migration keeps all of the state, even a half-written key. A reset clears it.

#include "step.h"

int main(void) {
  FOR_EACH_REGISTER(r) { CHECK_EQUAL(read_register(FIRMWARE, r).value, 0); }

  FOR_EACH_REGISTER(r) {
    if (r->kind != REGVAULT_REGISTER_STATUS)
      write_register(FIRMWARE, r, r->number);
  }
  write_register(KERNEL,
                 key_register(REGVAULT_BANK_USER, REGVAULT_KEY_F, false),
                 VECTOR_KEY_LOW);

  pause_for_host();

  FOR_EACH_REGISTER(r) {
    CHECK_EQUAL(read_register(FIRMWARE, r).value,
                r->kind == REGVAULT_REGISTER_STATUS ? 0xfdff : r->number);
  }
  write_register(KERNEL, key_register(REGVAULT_BANK_USER, REGVAULT_KEY_F, true),
                 VECTOR_KEY_HIGH);
  CHECK_EQUAL(encrypt(USER, REGVAULT_KEY_F, VECTOR_PLAINTEXT).value,
              VECTOR_CIPHERTEXT);
  return 0;
}

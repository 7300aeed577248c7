// SPDX-License-Identifier: MIT

void inspect(void *entry_sp);

__attribute__((interrupt("machine"), aligned(4))) void handler(void) {
  // An integrity exception, on the way out, must not come back here.
  __asm__ volatile("csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0; lla t0, "
                   "caught; csrw mtvec, t0" ::
                       : "t0");
  inspect(__builtin_frame_address(0));
}

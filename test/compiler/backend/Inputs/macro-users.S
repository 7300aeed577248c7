// SPDX-License-Identifier: MIT
// See run-assembler-macros.c.

#include <regvault/asm.h>

#ifdef __riscv
#define ARG(n) a##n
#define MOVE mv
#define LOAD_RAW ld a0, 8(a0)
#else
#define ARG(n) x##n
#define MOVE mov
#define LOAD_RAW ldr x0, [x0, 8]
#endif

        .globl load_callback, load_raw_callback, seal_pair, open_difference
load_callback:
        regvault_load_fnptr ARG(0), 8, ARG(0), ARG(1)
        ret

load_raw_callback:
        LOAD_RAW
        ret

seal_pair:
        MOVE    ARG(3), ARG(0)
        regvault_chain_seal c, ARG(1), 0, ARG(0), ARG(3), ARG(4)
        regvault_chain_seal c, ARG(2), 8, ARG(0), ARG(3), ARG(4)
        regvault_chain_finish c, 16, ARG(0), ARG(3), ARG(4)
        ret

open_difference:
        MOVE    ARG(3), ARG(0)
        regvault_chain_open c, ARG(1), 0, ARG(0), ARG(3), ARG(4)
        regvault_chain_open c, ARG(2), 8, ARG(0), ARG(3), ARG(4)
        regvault_chain_verify c, ARG(4), 16, ARG(0), ARG(3)
        sub     ARG(0), ARG(1), ARG(2)
        ret

        .section .note.GNU-stack, "", %progbits

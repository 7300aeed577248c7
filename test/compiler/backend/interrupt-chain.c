// SPDX-License-Identifier: MIT
// DEFINE: %{handler} = clang --target=riscv64-linux-gnu -mcmodel=medany -fno-pic -mllvm -verify-machineinstrs -c %S/Inputs/interrupt-handler.c -o %t.o
// DEFINE: %{run} = %{riscv64-test} -march=rv64gc_xregvault %s %S/Inputs/interrupt.S %t.o -o %t
// RUN: %{handler} -O2 -fsanitize=regvault-return && %{run} -DCHAINED && %{riscv64-machine} %t
// RUN: %{handler} -O0 -fsanitize=regvault-return && %{run} -DCHAINED && %{riscv64-machine} %t
// RUN: %{handler} -O2 && %{run} && %{riscv64-machine} %t
//
// A compiled interrupt handler saves a chain that the assembler macros can open
// and reproduce, and notices every change to it but the replay of a whole
// frame.

#include "platform.h"
#include <stdbool.h>

// The handler's frame holds f31 to f0, x31 to x5, x1 and the final zero.
enum { FLOATS = 32, VALUES = FLOATS + 28, WORDS = VALUES + 1 };
enum { RETURNED = 0, INTEGRITY_EXCEPTION = 24 };

// Inputs/interrupt.S. Registers are listed in the frame's order.
long interrupt(const uint64_t before[VALUES], uint64_t after[VALUES]);
void seal_words(uint64_t *to, const uint64_t *values, const uint64_t *frame,
                int count);
void open_words(uint64_t *to, const uint64_t *frame, int count);

static uint64_t before[VALUES], after[VALUES];
static void (*tamper)(uint64_t *frame);
static int chosen;

void inspect(uint64_t *entry_sp) { tamper(entry_sp - WORDS); }

static long interrupt_and(void (*action)(uint64_t *frame)) {
  tamper = action;
  return interrupt(before, after);
}

static int changed_registers(void) {
  int count = 0;
  for (int i = 0; i < VALUES; i++)
    count += before[i] != after[i];
  return count;
}

static void leave_alone(uint64_t *frame) {}

static void flip_a_bit(uint64_t *frame) {
  frame[chosen] ^= UINT64_C(1) << chosen;
}

#ifdef CHAINED
static void compare_with_macros(uint64_t *frame) {
  uint64_t words[WORDS];
  open_words(words, frame, VALUES);
  for (int i = 0; i < VALUES; i++)
    CHECK_EQUAL(words[i], before[i]);
  seal_words(words, before, frame, VALUES);
  for (int i = 0; i < WORDS; i++)
    CHECK_EQUAL(words[i], frame[i]);
}

static void compare_with_definition(uint64_t *frame) {
  uint64_t tweak = (uint64_t)frame;
  for (int i = 0; i < WORDS; i++) {
    uint64_t plain = i < VALUES ? before[i] : 0, cipher;
    __asm__("creck %0, %1, %2, 0, 7" : "=r"(cipher) : "r"(plain), "r"(tweak));
    CHECK_EQUAL(frame[i], cipher);
    tweak = plain ^ cipher;
  }
}

// This function's prologue, and any other callee's, has saved what it found in
// s0 to s11.
static void search_stack(uint64_t *frame) {
  __asm__ volatile("" ::
                       : "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9",
                         "s10", "s11", "fs0");
  for (volatile uint64_t *word = frame - 64; word != frame + WORDS; word++)
    CHECK_EQUAL(*word >> 32 == before[0] >> 32, false);
}

static uint64_t older[WORDS];

static void remember(uint64_t *frame) {
  for (int i = 0; i < WORDS; i++)
    older[i] = frame[i];
}

static void splice(uint64_t *frame) {
  for (int i = chosen; i < WORDS; i++)
    frame[i] = older[i];
}

static void swap_neighbours(uint64_t *frame) {
  uint64_t first = frame[chosen];
  frame[chosen] = frame[chosen + 1];
  frame[chosen + 1] = first;
}
#endif

int main(void) {
  __asm__ volatile("csrs mstatus, %0; csrw scrtkeyl, %1; csrw scrtkeyh, %2; "
                   "csrw scrckeyl, %2; csrw scrckeyh, %1"
                   :
                   : "r"(1 << 13 /* floating point on */), "r"(0x1234),
                     "r"(0x5678));
  for (int i = 0; i < VALUES; i++)
    before[i] = UINT64_C(0x600df00d00000000) + i;

#ifdef CHAINED
  CHECK_EQUAL(interrupt_and(search_stack), RETURNED);
#endif
  CHECK_EQUAL(interrupt_and(leave_alone), RETURNED);
  CHECK_EQUAL(changed_registers(), 0);

#ifdef CHAINED
  CHECK_EQUAL(interrupt_and(compare_with_macros), RETURNED);
  CHECK_EQUAL(interrupt_and(compare_with_definition), RETURNED);
  for (chosen = 0; chosen < WORDS; chosen++)
    CHECK_EQUAL(interrupt_and(flip_a_bit), INTEGRITY_EXCEPTION);
  for (chosen = 0; chosen < WORDS - 1; chosen++)
    CHECK_EQUAL(interrupt_and(swap_neighbours), INTEGRITY_EXCEPTION);

  // The older frame differs in its first value alone, so each splice is at an
  // equal plaintext.
  CHECK_EQUAL(interrupt_and(remember), RETURNED);
  before[0]++;
  for (chosen = 1; chosen < WORDS; chosen++)
    CHECK_EQUAL(interrupt_and(splice), INTEGRITY_EXCEPTION);

  // The known limit.
  chosen = 0;
  CHECK_EQUAL(interrupt_and(splice), RETURNED);
  CHECK_EQUAL(after[0], before[0] - 1);
#else
  chosen = WORDS - 2;
  CHECK_EQUAL(interrupt_and(flip_a_bit), RETURNED);
  CHECK_EQUAL(changed_registers(), 1);
#endif
  return 0;
}

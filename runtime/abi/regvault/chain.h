/* SPDX-License-Identifier: MIT */
/*
 * The chain in which an interrupted context is saved. The compiler and the
 * assembler macros of asm.h both expand these steps.
 *
 *   t(0) = the frame's address
 *   c(i) = encrypt(p(i), t(i))
 *   t(i+1) = p(i) xor c(i)
 *
 * The last word is an encrypted zero. An edit to any word garbles every later
 * tweak, and so that zero. Chaining on c alone would let the damage heal after
 * two words; chaining on p alone would allow a splice wherever two frames hold
 * the same value.
 *
 * OP(name, ...) emits one of these primitives:
 *
 *   encrypt(to, from, tweak)   load(to, slot)      exclusive_or(to, a, b)
 *   decrypt(to, from, tweak)   store(from, slot)   expect_zero(value, tweak)
 *
 * `spare` is overwritten. It may be `tweak` itself where the cipher
 * instructions have a separate destination, as on RISC-V.
 */
#ifndef REGVAULT_CHAIN_H
#define REGVAULT_CHAIN_H

/* Saves `value`, which is left as it is. */
#define REGVAULT_CHAIN_SEAL(OP, value, slot, tweak, spare)                     \
  OP(encrypt, spare, value, tweak);                                            \
  OP(store, spare, slot);                                                      \
  OP(exclusive_or, tweak, spare, value)

/* Restores `value`, reading its slot once. */
#define REGVAULT_CHAIN_OPEN(OP, value, slot, tweak, spare)                     \
  OP(load, value, slot);                                                       \
  OP(decrypt, spare, value, tweak);                                            \
  OP(exclusive_or, tweak, spare, value);                                       \
  OP(exclusive_or, value, value, tweak)

/* Ends a chain; `zero` is the register that reads as zero. */
#define REGVAULT_CHAIN_FINISH(OP, zero, slot, tweak, spare)                    \
  OP(encrypt, spare, zero, tweak);                                             \
  OP(store, spare, slot)

/* Raises the integrity exception unless the chain ends as it should. */
#define REGVAULT_CHAIN_VERIFY(OP, scratch, slot, tweak)                        \
  OP(load, scratch, slot);                                                     \
  OP(expect_zero, scratch, tweak)

#endif

// SPDX-License-Identifier: MIT
// The vector layer on Zvkned, Zvkg and Zvkb. It runs at any VLEN.

#ifndef XOM_CRYPTO_VECTOR_RISCV64_H
#define XOM_CRYPTO_VECTOR_RISCV64_H

#include "vector.h"

typedef uint8_t block8 __attribute__((ext_vector_type(BLOCK_SIZE)));

// <riscv_vector.h> takes only sizeless types, which no array can hold. Under
// this calling convention a block is passed as one, so LLVM's own intrinsics
// can be named. The last two operands are the element count and tail policy.
#define INTRINSIC(name, type, instruction)                                     \
  __attribute__((riscv_vls_cc(128), const)) type name(                         \
      type, type, long, long) __asm__("llvm.riscv." instruction ".i64")
INTRINSIC(vaesem, block, "vaesem.vv.nxv2i32");
INTRINSIC(vaesef, block, "vaesef.vv.nxv2i32");
INTRINSIC(vaesdm, block, "vaesdm.vv.nxv2i32");
INTRINSIC(vaesdf, block, "vaesdf.vv.nxv2i32");
INTRINSIC(vgmul, block, "vgmul.vv.nxv2i32");
enum { BLOCK_WORDS = 4, TAIL_AGNOSTIC = 1 };

INLINE block block_aes_round(block x, block key, int round, int rounds,
                             bool decrypt) {
  if (round == 0)
    return x ^ key;
  if (round < rounds)
    return decrypt ? vaesdm(x, key, BLOCK_WORDS, TAIL_AGNOSTIC)
                   : vaesem(x, key, BLOCK_WORDS, TAIL_AGNOSTIC);
  return decrypt ? vaesdf(x, key, BLOCK_WORDS, TAIL_AGNOSTIC)
                 : vaesef(x, key, BLOCK_WORDS, TAIL_AGNOSTIC);
}

#define vec_aes_round block_aes_round

// Decryption adds the key before it mixes the columns.
INLINE block aes_inverse_key(block key) { return key; }

INLINE block aes_sub_bytes(block x) {
  return vaesef(x, (block){0}, BLOCK_WORDS, TAIL_AGNOSTIC);
}

enum { COUNTER_WORD = 3 };

__attribute__((riscv_vls_cc(128), const))
block swap_word_bytes(block) __asm__("llvm.bswap.nxv2i32");

INLINE vec counter_order(vec x) { return swap_word_bytes(x); }

#define VEC_HAS_MASKS

typedef bool byte_mask __attribute__((ext_vector_type(BLOCK_SIZE)));

INLINE byte_mask first_bytes(size_t len) {
  return __builtin_bit_cast(byte_mask, (uint16_t)((1u << len) - 1));
}

INLINE vec vec_load_masked(const uint8_t *from, size_t len) {
  return (vec)__builtin_masked_load(first_bytes(len), from, (block8){0});
}

INLINE void vec_store_masked(uint8_t *to, vec x, size_t len) {
  __builtin_masked_store(first_bytes(len), (block8)xom_declassify_vector(x),
                         to);
}

// The functions of carryless.h. Zvkg multiplies and reduces in one step, and
// takes GHASH's bytes as they are.

INLINE vec ghash_order(vec x) { return x; }
INLINE vec ghash_key(vec h) { return h; }

INLINE block ghash_of_integers(uint64_t first, uint64_t second) {
  return block_of(__builtin_bswap64(first), __builtin_bswap64(second));
}

struct factor {
  vec value;
};

INLINE struct factor factor_of(vec value) { return (struct factor){value}; }

INLINE void factor_pair(struct factor pair[2], vec a, vec b) {
  pair[0] = factor_of(a);
  pair[1] = factor_of(b);
}

struct products {
  vec reduced;
};

INLINE void products_add(struct products *sum, vec x, struct factor by) {
  sum->reduced ^= vgmul(x, by.value, BLOCK_WORDS, TAIL_AGNOSTIC);
}

INLINE vec ghash_reduce(struct products sum) { return sum.reduced; }

// XTS has GHASH's field, with the bits of each byte in the other order.
INLINE vec reverse_bits_of_bytes(vec x) {
  __asm__("vsetivli zero, 4, e32, m1, ta, ma\n\t"
          "vbrev8.v %0, %0"
          : "+vr"(x)
          :
          : "vl", "vtype");
  return x;
}

INLINE vec tweak_multiply(vec a, vec b) {
  return reverse_bits_of_bytes(vgmul(reverse_bits_of_bytes(a),
                                     reverse_bits_of_bytes(b), BLOCK_WORDS,
                                     TAIL_AGNOSTIC));
}

INLINE vec tweak_advance(vec tweak, int blocks) {
  return tweak_multiply(tweak, block_of((uint64_t)1 << blocks, 0));
}

INLINE vec tweak_stagger(vec tweak) { return tweak; }

#endif

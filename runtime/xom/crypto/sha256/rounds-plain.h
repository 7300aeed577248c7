// SPDX-License-Identifier: MIT
// SHA-256 by ordinary instructions, helped by Zknh on RISC-V. See rounds.h.

#define UNROLL_ROUNDS 0

#define ROTATE(x, bits) ((x) >> (bits) | (x) << (32 - (bits)))

#ifdef __riscv_zknh
#define SUM0 __builtin_riscv_sha256sum0
#define SUM1 __builtin_riscv_sha256sum1
#define SIGMA0 __builtin_riscv_sha256sig0
#define SIGMA1 __builtin_riscv_sha256sig1
#else
// For a word, or for a vector of them.
#define SUM0(x) (ROTATE(x, 2) ^ ROTATE(x, 13) ^ ROTATE(x, 22))
#define SUM1(x) (ROTATE(x, 6) ^ ROTATE(x, 11) ^ ROTATE(x, 25))
#define SIGMA0(x) (ROTATE(x, 7) ^ ROTATE(x, 18) ^ (x) >> 3)
#define SIGMA1(x) (ROTATE(x, 17) ^ ROTATE(x, 19) ^ (x) >> 10)
#endif

// The state stays packed two words to a register, since registers are short.
static inline struct state four_rounds(struct state state, quad words) {
  uint64_t ab = state.half[0][0], cd = state.half[0][1];
  uint64_t ef = state.half[1][0], gh = state.half[1][1];
#pragma unroll
  for (int i = 0; i < 4; i++) {
    uint32_t a = ab, b = ab >> 32, c = cd, d = cd >> 32;
    uint32_t e = ef, f = ef >> 32, g = gh, h = gh >> 32;
    uint32_t word = words[i / 2] >> i % 2 * 32;
    uint32_t sum = xom_pin(h + word + (((f ^ g) & e) ^ g) + SUM1(e));
    gh = xom_pin(PAIR(f, g));
    ef = xom_pin(PAIR(d + sum, e));
    cd = xom_pin(PAIR(b, c));
    ab = xom_pin(PAIR(sum + (((a ^ b) & (b ^ c)) ^ b) + SUM0(a), a));
  }
  return (struct state){{{ab, cd}, {ef, gh}}};
}

#ifdef QUAD_IN_WORDS
static inline quad next_words(const quad block[4]) {
  uint32_t next[4];
  quad packed = {0};
#define WORD(i) (uint32_t)(block[(i) / 4][(i) % 4 / 2] >> (i) % 2 * 32)
#pragma unroll
  for (int i = 0; i < 4; i++) {
    uint32_t recent = i < 2 ? WORD(14 + i % 2) : next[i - 2];
    next[i] =
        xom_pin(WORD(i) + SIGMA0(WORD(i + 1)) + WORD(i + 9) + SIGMA1(recent));
    if (i % 2)
      packed[i / 2] = xom_pin(PAIR(next[i - 1], next[i]));
  }
  return packed;
}
#else
static inline quad next_words(const quad block[4]) {
  quad_words zero = {0}, second = PICK_WORDS(block[0], block[1], 1, 2, 3, 4);
  quad_words sum = (quad_words)block[0] + SIGMA0(second) +
                   PICK_WORDS(block[2], block[3], 1, 2, 3, 4);
  // The last two words depend on the first two.
  quad_words recent = PICK_WORDS(block[3], zero, 2, 3, 4, 5);
  sum += SIGMA1(recent);
  recent = PICK_WORDS(zero, sum, 2, 3, 4, 5);
  return (quad)(sum + SIGMA1(recent));
}
#endif

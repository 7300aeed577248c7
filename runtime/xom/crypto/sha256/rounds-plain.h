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
// Rotations by 2, 13 and 22, and by 6, 11 and 25, nested to save a register.
#define SUM0(x) nested_rotations(x, 9, 11, 2)
#define SUM1(x) nested_rotations(x, 14, 5, 6)
// For a word, or for a vector of them.
#define SIGMA0(x) (ROTATE(x, 7) ^ ROTATE(x, 18) ^ (x) >> 3)
#define SIGMA1(x) (ROTATE(x, 17) ^ ROTATE(x, 19) ^ (x) >> 10)
#endif

// Like xom_pin, which would spend an instruction on widening.
static inline uint32_t in_order(uint32_t word) {
  __asm__ volatile("" : "+r"(word));
  return word;
}

static inline uint32_t nested_rotations(uint32_t x, int inner, int middle,
                                        int outer) {
  uint32_t mixed = in_order(ROTATE(x, inner) ^ x);
  mixed = in_order(ROTATE(mixed, middle) ^ x);
  return ROTATE(mixed, outer);
}

// The words a to h, each in a general register.
typedef struct {
  uint32_t word[8];
} working;

static inline uint32_t word_of(quad words, int index) {
#ifdef QUAD_IN_WORDS
  // Pinned, or every shift would be done early and hold a register.
  return index % 2 ? xom_pin(words[index / 2]) >> 32 : words[index / 2];
#else
  return ((quad_words)words)[index];
#endif
}

static inline working begin_rounds(struct state state) {
  working w;
  EACH(i, 8) w.word[i] = in_order(word_of(state.half[i / 4], i % 4));
  return w;
}

static inline struct state end_rounds(working w) {
  struct state state = {0};
  EACH(i, 4)
  state.half[i / 2][i % 2] = xom_pin(PAIR(w.word[2 * i], w.word[2 * i + 1]));
  return state;
}

static inline working four_rounds(working w, quad words) {
  EACH(i, 4) {
    uint32_t a = w.word[0], b = w.word[1], c = w.word[2], d = w.word[3];
    uint32_t e = w.word[4], f = w.word[5], g = w.word[6], h = w.word[7];
    uint32_t sum = in_order(h + word_of(words, i));
    sum = in_order(sum + (((f ^ g) & e) ^ g));
    sum = in_order(sum + SUM1(e));
    d = in_order(d + sum);
    sum = in_order(sum + (((b ^ c) & a) ^ (b & c)));
    w = (working){{in_order(sum + SUM0(a)), a, b, c, d, e, f, g}};
  }
  return w;
}

#ifdef QUAD_IN_WORDS
static inline quad next_words(const quad block[4]) {
  // Each pair of words takes the place of one that is no longer needed.
  quad next = block[0];
  EACH(half, 2) {
    uint32_t pair[2];
    EACH(j, 2) {
      int i = 2 * half + j;
      uint32_t sum = in_order(word_of(next, i) +
                              word_of(block[2 + (i + 1) / 4], (i + 1) % 4));
      uint32_t early =
          in_order(i < 3 ? word_of(next, i + 1) : word_of(block[1], 0));
      sum = in_order(sum + SIGMA0(early));
      uint32_t recent =
          in_order(half ? word_of(next, j) : word_of(block[3], 2 + j));
      pair[j] = in_order(sum + SIGMA1(recent));
    }
    next[half] = xom_pin(PAIR(pair[0], pair[1]));
  }
  return next;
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

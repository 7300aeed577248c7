/* SPDX-License-Identifier: MIT */
/*
 * The slot table: the protected words of static objects. The compiler has no
 * key, so it leaves them in clear, and start-up code encrypts them exactly
 * once, after relocation. Kernels include this too, so it needs no C library.
 */
#ifndef REGVAULT_SLOTS_H
#define REGVAULT_SLOTS_H

#define REGVAULT_SLOT_SECTION "regvault_slots"
/* Hosted objects with slots refer to this, which only the runtime defines. */
#define REGVAULT_RUNTIME_SYMBOL_NAME "__regvault_link_with_fsanitize_regvault"
/* A field's discriminator is XORed into the top of the tweak. */
#define REGVAULT_DISCRIMINATOR_SHIFT 48

enum regvault_form {
  REGVAULT_FORM_FUNCTION,  /* key a, one word; NULL stays zero */
  REGVAULT_FORM_UNCHECKED, /* key b, 64 bits in one word */
  REGVAULT_FORM_CHECKED,   /* key b, up to 32 bits in one word */
  REGVAULT_FORM_SPLIT      /* key b, 64 bits in two chained words */
};

/* Evenly spaced values of one form. Each starts in clear in its first word. */
struct regvault_slot {
  __INT32_TYPE__ offset; /* of the first value, from this entry */
  __UINT32_TYPE__ count;
  __UINT32_TYPE__ stride;
  __UINT16_TYPE__ discriminator;
  __UINT8_TYPE__ form;
  __UINT8_TYPE__ bound; /* whether the tweak includes the address */
};

#ifndef __cplusplus

#ifdef __riscv
#define REGVAULT_ENCRYPT(key, word, tweak, start, end)                         \
  __asm__ volatile("cre" #key "k %0, %0, %1, " #start ", " #end                \
                   : "+r"(word)                                                \
                   : "r"(tweak))
#else
#define REGVAULT_ENCRYPT(key, word, tweak, start, end)                         \
  __asm__ volatile("cre" #key "k %0, %1, #" #start ", #" #end                  \
                   : "+r"(word)                                                \
                   : "r"(tweak))
#endif

/* Function pointers may be members of packed structs. */
typedef __UINT64_TYPE__ regvault_word __attribute__((aligned(1), may_alias));

static inline char *regvault_slot_address(const struct regvault_slot *slot) {
  return (char *)((__UINTPTR_TYPE__)slot + slot->offset);
}

/* Encrypts the values of SLOT in the object, or in a copy that is at FIRST. */
static inline void regvault_apply_slot(const struct regvault_slot *slot,
                                       char *first) {
  for (__UINT64_TYPE__ i = 0; i < slot->count; i++) {
    regvault_word *words = (regvault_word *)(first + i * slot->stride);
    __UINT64_TYPE__ low = words[0], high = low;
    __UINT64_TYPE__ tweak = (__UINT64_TYPE__)slot->discriminator
                            << REGVAULT_DISCRIMINATOR_SHIFT;

    if (slot->bound)
      tweak ^= (__UINTPTR_TYPE__)words;
    if (slot->form == REGVAULT_FORM_FUNCTION) {
      if (low)
        REGVAULT_ENCRYPT(a, low, tweak, 0, 7);
    } else if (slot->form == REGVAULT_FORM_UNCHECKED) {
      REGVAULT_ENCRYPT(b, low, tweak, 0, 7);
    } else {
      /* Shorter values have zeros above them, so one range serves all. */
      REGVAULT_ENCRYPT(b, low, tweak, 0, 3);
    }
    words[0] = low;
    if (slot->form == REGVAULT_FORM_SPLIT) {
      REGVAULT_ENCRYPT(b, high, tweak ^ low, 4, 7);
      words[1] = high;
    }
  }
}

static inline void regvault_apply_slots(const struct regvault_slot *begin,
                                        const struct regvault_slot *end) {
  for (; begin < end; begin++)
    regvault_apply_slot(begin, regvault_slot_address(begin));
}

#endif
#endif

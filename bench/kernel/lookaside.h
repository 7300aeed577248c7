/* SPDX-License-Identifier: MIT */
/*
 * A fully associative buffer of recent cipher results, with LRU replacement.
 * An entry holds whole blocks, so it serves both directions and any byte range.
 */
#ifndef BENCH_LOOKASIDE_H
#define BENCH_LOOKASIDE_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_ENTRIES = 64 };

struct block_pair {
  unsigned key;
  uint64_t tweak;
  uint64_t plaintext;
  uint64_t ciphertext;
};

struct lookaside {
  unsigned size;
  uint64_t lookups;
  uint64_t hits;
  /* Hits that differ from the CPU's result: a key write went unnoticed. */
  uint64_t stale;
  struct lookaside_entry {
    struct block_pair pair;
    /* Zero in an empty entry. */
    uint64_t last_use;
  } entries[MOST_ENTRIES];
};

static inline void lookaside_use(struct lookaside *buffer,
                                 struct block_pair pair, bool decrypt) {
  struct lookaside_entry *chosen = buffer->entries;
  for (unsigned i = 0; i < buffer->size; i++) {
    struct lookaside_entry *entry = &buffer->entries[i];
    bool same_plaintext = entry->pair.plaintext == pair.plaintext;
    bool same_ciphertext = entry->pair.ciphertext == pair.ciphertext;
    if (entry->pair.tweak == pair.tweak && entry->pair.key == pair.key &&
        entry->last_use && (decrypt ? same_ciphertext : same_plaintext)) {
      buffer->hits++;
      buffer->stale += same_plaintext != same_ciphertext;
      chosen = entry;
      break;
    }
    if (entry->last_use < chosen->last_use)
      chosen = entry;
  }
  *chosen = (struct lookaside_entry){pair, ++buffer->lookups};
}

static inline void lookaside_forget_key(struct lookaside *buffer,
                                        unsigned key) {
  for (unsigned i = 0; i < buffer->size; i++)
    if (buffer->entries[i].pair.key == key)
      buffer->entries[i].last_use = 0;
}

#endif

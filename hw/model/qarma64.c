/* SPDX-License-Identifier: MIT */
#include "qarma64_parts.h"

#include <assert.h>

enum { CELL_COUNT = 16 };

static uint64_t cell_at(uint64_t cells, uint64_t index) {
  return cells >> (60 - 4 * index) & 0xf;
}

/* Cell i of the result is cell indices[i] of `table`. That is a substitution
 * when the state gives the indices, and a permutation when it is the table. */
static uint64_t select_cells(uint64_t table, uint64_t indices) {
  uint64_t result = 0;
  for (unsigned i = 0; i < CELL_COUNT; i++)
    result = result << 4 | cell_at(table, cell_at(indices, i));
  return result;
}

static uint64_t next_tweak(uint64_t tweak) {
  tweak = select_cells(tweak, QARMA64_TWEAK_SHUFFLE);
  return (tweak & ~QARMA64_LFSR_CELLS) |
         (qarma64_step_cells(tweak) & QARMA64_LFSR_CELLS);
}

static uint64_t diffuse(uint64_t state) {
  return qarma64_mix_columns(select_cells(state, QARMA64_TAU));
}

static uint64_t undiffuse(uint64_t state) {
  return select_cells(qarma64_mix_columns(state), QARMA64_TAU_INVERSE);
}

uint64_t qarma64(enum qarma64_sbox sbox, unsigned rounds,
                 enum qarma64_direction direction, struct qarma64_key key,
                 uint64_t tweak, uint64_t block) {
  assert(rounds >= QARMA64_MIN_ROUNDS && rounds <= QARMA64_MAX_ROUNDS);
  struct qarma64_schedule keys = qarma64_expand_key(direction, key);
  uint64_t forward = qarma64_sboxes[sbox].forward;
  uint64_t inverse = qarma64_sboxes[sbox].inverse;
  uint64_t round_tweaks[QARMA64_MAX_ROUNDS];

  /* The outermost round on each side has no diffusion layer. */
  uint64_t state = block ^ keys.whiten_in;
  for (unsigned i = 0; i < rounds; i++) {
    round_tweaks[i] = tweak ^ qarma64_round_constants[i];
    tweak = next_tweak(tweak);
    state ^= keys.forward ^ round_tweaks[i];
    state = select_cells(forward, i ? diffuse(state) : state);
  }

  state = select_cells(forward, diffuse(state ^ keys.whiten_out ^ tweak));
  state = select_cells(diffuse(state) ^ keys.reflector, QARMA64_TAU_INVERSE);
  state = undiffuse(select_cells(inverse, state)) ^ keys.whiten_in ^ tweak;

  for (unsigned i = rounds; i-- > 0;) {
    state = select_cells(inverse, state);
    state = (i ? undiffuse(state) : state) ^ keys.backward ^ round_tweaks[i];
  }
  return state ^ keys.whiten_out;
}

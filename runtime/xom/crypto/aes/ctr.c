// SPDX-License-Identifier: MIT
// AES-CTR with a 128-bit big-endian counter.

#include "../job.h"
#include "keystream.h"
#include "rounds.h"

// With 16 registers, a short batch that leaves room for keys is the faster one.
enum {
  BATCH = VEC_REGISTERS == 16 ? 4 : 8,
  // Beside the batch there are the counters and one more to work in.
  KEY_REGISTERS = VEC_FREE_REGISTERS - BATCH - 2,
};

// For a run of text in which only the counter's last 32 bits change.
INLINE void crypt_run(const struct aes *aes, struct text text, block first) {
  vec counters = counters_from(first), step = counter_step(xom_const64(VEC_BLOCKS));
  do {
    vec x[BATCH];
    counters_take(&counters, step, x, BATCH);
    aes_rounds(aes, x, BATCH, 0, AES_KEYS);
    text_xor(&text, x, BATCH);
  } while (text.len);
}

XOM_STUB(sizeof(struct aes_schedule))
void aes_ctr(const struct cipher_job *job) {
  struct text text = {job->in, job->out, job->len};
  unsigned __int128 counter =
      (unsigned __int128)__builtin_bswap64(LOAD(uint64_t, job->iv)) << 64 |
      __builtin_bswap64(LOAD(uint64_t, job->iv + 8));
  counter += job->position / BLOCK_SIZE;

  struct aes aes;
  aes_load(&aes, 0, false, KEY_REGISTERS);
  for (;;) {
    uint64_t before_carry = (uint64_t)(uint32_t)~counter + 1;
    struct text run = text;
    if (run.len > before_carry * BLOCK_SIZE)
      run.len = before_carry * BLOCK_SIZE;
    crypt_run(&aes, run,
              block_of(__builtin_bswap64(counter >> 64),
                       __builtin_bswap64(counter)));
    if (__builtin_expect(run.len == text.len, 1))
      return;
    text = (struct text){text.in + run.len, text.out + run.len,
                         text.len - run.len};
    counter += before_carry;
  }
}

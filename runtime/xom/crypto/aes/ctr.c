// SPDX-License-Identifier: MIT
// AES-CTR with a 128-bit big-endian counter.

#include "../job.h"
#include "keystream.h"
#include "rounds.h"

XOM_STUB(sizeof(struct aes_schedule))
void aes_ctr(const struct cipher_job *job) {
  const uint8_t *in = job->in;
  uint8_t *out = job->out;
  unsigned __int128 counter =
      (unsigned __int128)__builtin_bswap64(LOAD(uint64_t, job->iv)) << 64 |
      __builtin_bswap64(LOAD(uint64_t, job->iv + 8));
  counter += job->position / BLOCK_SIZE;

  struct aes aes;
  aes_load(&aes, 0, false, STREAM_KEY_REGISTERS);
  // In runs within which only the counter's last byte changes.
  for (size_t left = job->len;;) {
    size_t blocks = 256 - (uint8_t)counter;
    size_t len = MIN(left, blocks * BLOCK_SIZE);
    struct counters counters = counters_from(
        block_of(__builtin_bswap64(counter >> 64), __builtin_bswap64(counter)),
        false);
    struct text run = {in, out, len};
    crypt_batches(&aes, &counters, &run);
    crypt_rest(&aes, &counters, run);
    if (len == left)
      return;
    in += len;
    out += len;
    left -= len;
    counter += blocks;
  }
}

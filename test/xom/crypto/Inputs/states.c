// SPDX-License-Identifier: MIT
// Looks inside streams, at the states that leave the stubs between calls.

#include "serial.h"
#include "stream.h"
#include "support.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// Long enough that each piece reaches a stub.
enum { PIECE = PENDING_CAPACITY + 64 };

static uint8_t text[3 * PIECE], output[PIECE];
static const uint8_t nonce[12] = {1};

static struct xom_stream *after_piece(struct xom_key *key, const uint8_t *in) {
  struct xom_stream *stream;
  bool aead = key->algorithm->kind == KIND_AEAD;
  OK(xom_stream_new(&stream));
  OK(xom_stream_start(stream, key, XOM_ENCRYPT, nonce, aead ? 12 : 0));
  if (aead)
    OK(xom_stream_absorb(stream, in, 5));
  OK(aead ? xom_stream_crypt(stream, in, output, PIECE)
          : xom_stream_absorb(stream, in, PIECE));
  CHECK(stream->flags & JOB_RESUME);
  return stream;
}

// Whether it goes on or ends, a copy of `stream` gives `wanted`.
static void expect_from_copy(enum xom_status wanted,
                             const struct xom_stream *stream) {
  struct xom_stream *copy;
  uint8_t tag[32] = {0};
  OK(xom_stream_new(&copy));
  xom_stream_copy(copy, stream);
  EXPECT(wanted, xom_stream_absorb(copy, text, PIECE));
  xom_stream_copy(copy, stream);
  EXPECT(wanted, xom_stream_finish(copy, tag, sizeof tag));
  CHECK(all_are(tag, sizeof tag, 0) == (wanted != XOM_OK));
  xom_stream_free(copy);
}

static void expect_refused(struct xom_stream *stream, struct checkpoint state) {
  struct checkpoint right = stream->state.hmac;
  stream->state.hmac = state;
  expect_from_copy(XOM_ERR_CHECKPOINT, stream);
  stream->state.hmac = right;
  expect_from_copy(XOM_OK, stream);
}

static void checkpoints(enum xom_algorithm algorithm, struct xom_key *key) {
  struct xom_stream *stream = after_piece(key, text);
  struct checkpoint first = stream->state.hmac;
  for (size_t byte = 0; byte < sizeof first; byte++) {
    struct checkpoint edited = first;
    ((uint8_t *)&edited)[byte] ^= 1 << random_below(8);
    expect_refused(stream, edited);
  }

  // From another message at the same position, and from another key.
  struct xom_stream *other = after_piece(key, text + 1);
  struct checkpoint swapped = other->state.hmac;
  memcpy(swapped.serial, first.serial, sizeof first.serial);
  expect_refused(stream, swapped);
  xom_stream_free(other);
  struct xom_key *other_key =
      key_or_skip(algorithm, xom_key_variant(key), text, 32);
  other = after_piece(other_key, text);
  expect_refused(stream, other->state.hmac);
  xom_stream_free(other);
  xom_key_free(other_key);

  // From earlier in the same message.
  OK(xom_stream_absorb(stream, text, PIECE));
  expect_refused(stream, first);
  xom_stream_free(stream);
  printf("%s: altered checkpoints are refused\n", context);
}

// The same message, sealed twice here and once in a child, shares no word.
static void fresh_masks(enum xom_algorithm algorithm, struct xom_key *key) {
  uint64_t (*sealed)[2] = mmap(NULL, 3 * sizeof *sealed, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < 3; i++) {
    pid_t child = i == 1 ? fork() : -1;
    if (child > 0) {
      int status;
      CHECK(waitpid(child, &status, 0) == child && status == 0);
      continue;
    }
    struct xom_stream *stream = after_piece(key, text);
    memcpy(sealed[i],
           is_aead(algorithm) ? stream->state.aead[stream->turn].bytes
                              : stream->state.hmac.state,
           sizeof *sealed);
    xom_stream_free(stream);
    if (child == 0)
      _exit(0);
  }
  for (int i = 0; i < 3; i++)
    for (int word = 0; word < 2; word++)
      CHECK(sealed[i][word] && sealed[i][word] != sealed[(i + 1) % 3][word]);
  printf("%s: each state has its own mask\n", context);
}

static void *first_serial(void *serial) {
  OK(new_serial(serial));
  return NULL;
}

// Each thread counts from the same start.
static void serials_of_threads(void) {
  uint8_t serials[2][16];
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, first_serial, serials[i]) &&
          !pthread_join(thread, NULL));
  }
  CHECK(memcmp(serials[0], serials[1], 12) != 0);
}

// A stream jumps to the last blocks that a nonce allows.
static void last_blocks(enum xom_algorithm algorithm, struct xom_key *key) {
  struct xom_stream *stream = after_piece(key, text);
  stream->key_stream_len = 0;
  stream->crypt_total = key->algorithm->message_len.max - 128;
  OK(xom_stream_crypt(stream, text, output, 128));
  EXPECT(XOM_ERR_MESSAGE_LENGTH, xom_stream_crypt(stream, text, output, 1));
  // The stub refuses too, where its counter would come round to the hash key.
  struct aead_job job = {.position = stream->crypt_total,
                         .nonce = nonce,
                         .nonce_len = sizeof nonce,
                         .flags = JOB_AHEAD,
                         .ahead = output};
  CHECK(xom_stub_call(&key->stubs[0], (uintptr_t)&job, 0, 0, 0, 0, 0) ==
        JOB_REJECTED);
  // With no nonce, GCM's tag for an empty message would be the hash key.
  job = (struct aead_job){.flags = JOB_WRITE_TAG, .tag.out = output};
  CHECK(!named(algorithm, "gcm") ||
        xom_stub_call(&key->stubs[0], (uintptr_t)&job, 0, 0, 0, 0, 0) ==
            JOB_REJECTED);
  OK(xom_stream_finish(stream, output, 16));
  xom_stream_free(stream);
  printf("%s: the counter stops at its limit\n", context);
}

static void nothing_left(enum xom_algorithm algorithm, struct xom_key *key) {
  struct xom_stream *stream = after_piece(key, text);
  bool aead = is_aead(algorithm);
  OK(aead ? xom_stream_crypt(stream, text, output, 1)
          : xom_stream_absorb(stream, text, 40));
  const uint8_t *kept = aead ? stream->key_stream : stream->pending;
  CHECK(!all_are(kept, 16, 0));
  OK(xom_stream_finish(stream, output, 16));
  CHECK(all_are(kept, 40, 0));
  xom_stream_free(stream);
  printf("%s: a finished stream is wiped\n", context);
}

int main(void) {
  OK(xom_init(XOM_ALLOW_UNENFORCED));
  randomize(text, sizeof text);
  serials_of_threads();
  each_variant(XOM_HMAC_SHA256, checkpoints);
  for (enum xom_algorithm algorithm = XOM_AES_128_GCM;
       algorithm <= XOM_HMAC_SHA256; algorithm++) {
    each_variant(algorithm, fresh_masks);
    each_variant(algorithm, nothing_left);
    if (is_aead(algorithm))
      each_variant(algorithm, last_blocks);
  }
}

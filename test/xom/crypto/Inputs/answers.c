// SPDX-License-Identifier: MIT
// Runs the cases on standard input through every variant: in one call and as a
// stream cut at random, in both directions, in place and not. Every buffer ends
// at a guard page.

#include "case.h"
#include "support.h"

#include <sys/mman.h>

enum { MAX_VARIANTS = 8, GUARD_LEN = 1 << 16, CANARY_LEN = 64 };

struct bytes {
  uint8_t *at;
  size_t len;
};

static struct case_header header;
static enum xom_algorithm algorithm;
static struct bytes field[FIELD_COUNT];
static uint8_t *field_end[FIELD_COUNT], *text_end, *tag_end;
static struct xom_stream *stream, *other_stream;

static uint8_t *new_guarded_end(void) {
  size_t len = GUARD_LEN + MAX_FIELD_LEN;
  uint8_t *area = mmap(NULL, len + GUARD_LEN, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(area != MAP_FAILED && !mprotect(area + len, GUARD_LEN, PROT_NONE));
  return area + len;
}

static uint8_t *fresh_output(uint8_t *end, size_t len) {
  memset(end - len - CANARY_LEN, 0xa5, CANARY_LEN + len);
  return end - len;
}

static bool is_right(const uint8_t *output, struct bytes expected) {
  return !memcmp(output, expected.at, expected.len) &&
         all_are(output - CANARY_LEN, CANARY_LEN, 0xa5);
}

static size_t random_piece(size_t left) {
  static const size_t limits[] = {20, 140, 700, MAX_FIELD_LEN, MAX_FIELD_LEN};
  size_t limit = limits[random_below(5)];
  switch (random_below(8)) {
  case 0:
    return left;
  case 1:
    // As TLS 1.3 cuts a record.
    return left - 1;
  default:
    return random_below((left < limit ? left : limit) + 1);
  }
}

// Sometimes goes on with a copy, and makes the original do something else.
static void maybe_move_stream(struct xom_key *key) {
  if (random_below(4))
    return;
  struct xom_stream *original = stream;
  stream = other_stream;
  other_stream = original;
  xom_stream_copy(stream, original);
  OK(xom_stream_start(original, key, XOM_ENCRYPT, context,
                      usual_iv_len(algorithm)));
}

static enum xom_status run_stream(struct xom_key *key,
                                  enum xom_direction direction, struct bytes in,
                                  uint8_t *out, uint8_t *tag) {
  OK(xom_stream_start(stream, key, direction, field[IV].at, field[IV].len));
  for (size_t done = 0, len; done < field[AAD].len; done += len) {
    len = random_piece(field[AAD].len - done);
    OK(xom_stream_absorb(stream, field[AAD].at + done, len));
    maybe_move_stream(key);
  }
  for (size_t done = 0, len; done < in.len; done += len) {
    len = named(algorithm, "xts") ? in.len : random_piece(in.len - done);
    OK(xom_stream_crypt(stream, in.at + done, out + done, len));
    maybe_move_stream(key);
  }
  if (!field[TAG].len)
    return XOM_OK;
  return direction == XOM_ENCRYPT
             ? xom_stream_finish(stream, tag, field[TAG].len)
             : xom_stream_verify(stream, tag, field[TAG].len);
}

static enum xom_status run_whole(struct xom_key *key,
                                 enum xom_direction direction, struct bytes in,
                                 uint8_t *out, uint8_t *tag) {
  struct bytes iv = field[IV], aad = field[AAD];
  size_t tag_len = field[TAG].len;
  if (algorithm == XOM_HMAC_SHA256)
    return direction == XOM_ENCRYPT
               ? xom_mac(key, aad.at, aad.len, tag, tag_len)
               : xom_mac_verify(key, aad.at, aad.len, tag, tag_len);
  if (!is_aead(algorithm))
    return xom_crypt(key, direction, iv.at, in.at, out, in.len);
  return direction == XOM_ENCRYPT
             ? xom_seal(key, iv.at, iv.len, aad.at, aad.len, in.at, out, in.len,
                        tag, tag_len)
             : xom_open(key, iv.at, iv.len, aad.at, aad.len, in.at, out, in.len,
                        tag, tag_len);
}

static void check_way(struct xom_key *key, enum xom_direction direction,
                      bool streamed, bool in_place, bool valid) {
  bool encrypts = direction == XOM_ENCRYPT;
  struct bytes in = field[encrypts ? PLAINTEXT : CIPHERTEXT];
  uint8_t *out = fresh_output(text_end, in.len);
  uint8_t *tag =
      encrypts ? fresh_output(tag_end, field[TAG].len) : field[TAG].at;
  if (in_place)
    in.at = memcpy(out, in.at, in.len);
  size_t mark = strlen(context);
  strcat(context, encrypts ? ", forwards" : ", backwards");
  strcat(context, streamed ? ", streamed" : "");
  strcat(context, in_place ? ", in place" : "");
  EXPECT(valid ? XOM_OK : XOM_ERR_MISMATCH,
         (streamed ? run_stream : run_whole)(key, direction, in, out, tag));
  if (valid)
    CHECK(is_right(out, field[encrypts ? CIPHERTEXT : PLAINTEXT]));
  else if (!streamed)
    CHECK(all_are(out, in.len, 0));
  if (encrypts)
    CHECK(is_right(tag, field[TAG]));
  context[mark] = 0;
}

static void check_forgery(struct xom_key *key) {
  struct bytes target =
      field[(enum field[]){AAD, CIPHERTEXT, TAG, TAG}[random_below(4)]];
  if (!target.len)
    target = field[TAG];
  size_t bit = random_below(8 * target.len);
  target.at[bit / 8] ^= 1 << bit % 8;
  check_way(key, XOM_DECRYPT, random_below(2), random_below(2), false);
  target.at[bit / 8] ^= 1 << bit % 8;
}

static void check_case(struct xom_key *key) {
  if (algorithm == XOM_PASSWORD_HASH) {
    EXPECT(header.valid ? XOM_OK : XOM_ERR_MISMATCH,
           xom_password_verify(key, field[AAD].at, field[AAD].len));
    return;
  }
  for (int way = header.valid ? 0 : 2; way < 4; way++)
    check_way(key, way < 2 ? XOM_ENCRYPT : XOM_DECRYPT, way % 2,
              random_below(2), header.valid);
  if (header.valid && field[TAG].len)
    check_forgery(key);
}

// Returns false at the end.
static bool read_case(void) {
  if (fread(&header, sizeof header, 1, stdin) != 1)
    return false;
  for (algorithm = 0;
       strcmp(header.algorithm, xom_algorithm_name(algorithm)) != 0;)
    CHECK(++algorithm < XOM_ALGORITHM_COUNT);
  for (int i = 0; i < FIELD_COUNT; i++) {
    size_t len = header.len[i];
    CHECK(len <= MAX_FIELD_LEN);
    field[i] = (struct bytes){field_end[i] - len, len};
    CHECK(fread(field[i].at, 1, len, stdin) == len);
  }
  return true;
}

// Making a key is slow under emulation, so a run of cases shares one.
static bool key_changed(void) {
  static uint8_t last[MAX_FIELD_LEN];
  static struct case_header last_header;
  bool same = !strcmp(header.algorithm, last_header.algorithm) &&
              field[KEY].len == last_header.len[KEY] &&
              !memcmp(last, field[KEY].at, field[KEY].len);
  last_header = header;
  memcpy(last, field[KEY].at, field[KEY].len);
  return !same;
}

int main(void) {
  static struct {
    size_t passed;
    bool skipped;
  } results[XOM_ALGORITHM_COUNT][MAX_VARIANTS];
  struct xom_key *keys[MAX_VARIANTS] = {0};
  OK(xom_init(XOM_ALLOW_UNENFORCED));
  OK(xom_stream_new(&stream));
  OK(xom_stream_new(&other_stream));
  for (int i = 0; i < FIELD_COUNT; i++)
    field_end[i] = new_guarded_end();
  text_end = new_guarded_end();
  tag_end = new_guarded_end();

  const char *variant;
  for (size_t number = 0; read_case(); number++) {
    bool rekey = key_changed();
    for (size_t i = 0; (variant = xom_variant_name(algorithm, i)); i++) {
      CHECK(i < MAX_VARIANTS);
      if (results[algorithm][i].skipped)
        continue;
      snprintf(context, sizeof context,
               "case %zu: %s %s, key %u, IV %u, AAD %u, text %u, tag %u",
               number, header.algorithm, variant, header.len[KEY],
               header.len[IV], header.len[AAD], header.len[CIPHERTEXT],
               header.len[TAG]);
      if (rekey) {
        xom_key_free(keys[i]);
        keys[i] =
            key_or_skip(algorithm, variant, field[KEY].at, field[KEY].len);
      }
      if (keys[i]) {
        check_case(keys[i]);
        results[algorithm][i].passed++;
      }
      results[algorithm][i].skipped = !keys[i];
    }
  }
  for (algorithm = 0; algorithm < XOM_ALGORITHM_COUNT; algorithm++)
    for (size_t i = 0; (variant = xom_variant_name(algorithm, i)); i++)
      if (results[algorithm][i].passed)
        printf("%s %s: %zu cases passed\n", xom_algorithm_name(algorithm),
               variant, results[algorithm][i].passed);
}

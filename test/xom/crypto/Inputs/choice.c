// SPDX-License-Identifier: MIT
// Prints the variant that each algorithm gets by default, or why there is none.

#include "support.h"

int main(void) {
  OK(xom_init(XOM_ALLOW_UNENFORCED));
  uint8_t bytes[64];
  randomize(bytes, sizeof bytes);
  for (enum xom_algorithm algorithm = 0; algorithm < XOM_ALGORITHM_COUNT;
       algorithm++) {
    struct xom_key *key;
    enum xom_status status =
        xom_key_new(&key, algorithm, bytes, usual_key_len(algorithm));
    CHECK(status == XOM_OK || status == XOM_ERR_CPU);
    printf("%s: %s\n", xom_algorithm_name(algorithm),
           key ? xom_key_variant(key) : xom_strerror(status));
    xom_key_free(key);
  }
}

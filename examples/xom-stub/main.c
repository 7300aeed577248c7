// SPDX-License-Identifier: MIT
// Reads a key of 16 bytes from standard input, and prints the SipHash of a
// message. Once the stub is made, the key is in no readable memory.

#include "siphash.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xom.h>

static enum xom_status create_from_input(struct xom_stub *stub) {
  // One byte more, to notice a key that is too long. stdio would keep a copy.
  uint8_t key[siphash_key_size + 1];
  size_t size = 0;
  ssize_t count;
  while ((count = read(STDIN_FILENO, key + size, sizeof key - size)) > 0)
    size += count;
  if (count < 0)
    err(1, "cannot read the key");
  enum xom_status status = xom_stub_create(stub, &siphash_template, key, size);
  xom_wipe(key, sizeof key);
  return status;
}

int main(int argc, char **argv) {
  bool unenforced = argc == 3 && !strcmp(argv[1], "--allow-unenforced");
  if (argc != 2 + unenforced)
    errx(2, "usage: sign [--allow-unenforced] MESSAGE < KEY");

  struct xom_stub stub;
  enum xom_status status = xom_init(unenforced ? XOM_ALLOW_UNENFORCED : 0);
  if (status == XOM_OK)
    status = create_from_input(&stub);
  if (status != XOM_OK)
    errx(1, "%s", xom_strerror(status));
  warnx("enforcement: %s", xom_enforcement_name(xom_probe()));

  const char *message = argv[argc - 1];
  uint64_t tag = siphash_run(&stub, message, strlen(message));
  xom_stub_destroy(&stub);
  for (int i = 0; i < 8; i++)
    printf("%02X", (uint8_t)(tag >> 8 * i));
  putchar('\n');
}

// SPDX-License-Identifier: MIT

#include "window.h"

#include <sys/mman.h>
#include <xom.h>

#ifdef __x86_64__

static int key = -1;

char *xom_window_map(int file, size_t size) {
  // The probe comes first, so that the stubs themselves get the last free key.
  if (key < 0 && (xom_probe() == XOM_UNENFORCED ||
                  (key = pkey_alloc(0, PKEY_DISABLE_ACCESS)) < 0))
    return NULL;
  char *window = mmap(NULL, size, PROT_NONE, MAP_SHARED, file, 0);
  if (window == MAP_FAILED)
    return NULL;
  if (madvise(window, size, MADV_DONTFORK) == 0 &&
      madvise(window, size, MADV_DONTDUMP) == 0 &&
      pkey_mprotect(window, size, PROT_WRITE, key) == 0)
    return window;
  munmap(window, size);
  return NULL;
}

// A signal handler starts with every key shut, whatever it interrupts.
void xom_window_write(char *to, const void *bytes, size_t size) {
  pkey_set(key, 0);
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(bytes), "+c"(size)::"memory");
  pkey_set(key, PKEY_DISABLE_ACCESS);
}

#else

char *xom_window_map(int file, size_t size) {
  (void)file, (void)size;
  return NULL;
}

void xom_window_write(char *to, const void *bytes, size_t size) {
  (void)to, (void)bytes, (void)size;
  __builtin_trap();
}

#endif

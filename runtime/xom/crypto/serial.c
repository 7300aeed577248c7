// SPDX-License-Identifier: MIT

#include "serial.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/random.h>

_Atomic uint64_t *xom_serial_origin;
_Thread_local struct serial_thread xom_serial_thread;
static int map_error;

static void map_origin(void) {
  size_t size = 2 * sizeof *xom_serial_origin;
  void *page = mmap(NULL, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED || madvise(page, size, MADV_WIPEONFORK) != 0)
    map_error = errno;
  else
    xom_serial_origin = page;
}

enum xom_status xom_prepare_serials(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static _Atomic uint64_t threads;
  pthread_once(&once, map_origin);
  if (!xom_serial_origin)
    return xom_fail(XOM_ERR_RANDOM, "cannot map a page that fork wipes: %s",
                    strerror(map_error));
  for (int i = 0; i < 2; i++)
    while (!origin_word(i)) {
      uint64_t drawn, unset = 0;
      if (getrandom(&drawn, sizeof drawn, 0) == sizeof drawn)
        atomic_compare_exchange_strong(&xom_serial_origin[i], &unset, drawn);
      else if (errno != EINTR)
        return xom_fail(XOM_ERR_RANDOM, "getrandom: %s", strerror(errno));
    }
  if (!xom_serial_thread.number) {
    uint64_t number = ++threads;
    // Only 32 bits of it reach a serial number's first 12 bytes.
    xom_serial_thread.count = number >> 32 << 48;
    xom_serial_thread.number = number;
  }
  return XOM_OK;
}

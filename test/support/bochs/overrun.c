// SPDX-License-Identifier: MIT
// Loads up to a guard page with an AVX-512 mask, and then one byte into it.

#include <immintrin.h>
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

int main(void) {
  char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + PAGE, PAGE, PROT_NONE) != 0)
    return 1;
  volatile __mmask64 inside = 1, outside = 3;
  volatile __m512i loaded = _mm512_maskz_loadu_epi8(inside, pages + PAGE - 1);
  fputs("a masked-off byte is not touched\n", stderr);
  loaded = _mm512_maskz_loadu_epi8(outside, pages + PAGE - 1);
  fputs("survived\n", stderr);
  return loaded[0];
}

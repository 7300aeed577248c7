/* SPDX-License-Identifier: MIT */
/* Forced into a hardened build, to stand for a compiler that is wrong. */
__attribute__((constructor)) static void sabotage(void) {
#ifdef TRAP
  __builtin_abort();
#else
  __builtin_printf("a line that the plain build does not print\n");
#endif
}

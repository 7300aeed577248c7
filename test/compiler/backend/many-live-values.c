// SPDX-License-Identifier: MIT
// RUN: sh -c 'ulimit -d 262144 && exec clang --target=riscv64-linux-gnu -O0 -fsanitize=regvault -c "$0" -o "$1"' %s %t.o
// RUN: llvm-objdump -d %t.o | grep -c credk | %{python} -c 'assert int(input()) >= 4096'
//
// Thousands of secrets that live across thousands of blocks take no more than
// linear space to follow. Memory is limited because, unlike time, it does not
// depend on the machine's load.

#include <regvault.h>

#define X4(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define X16(X, n) X4(X, n##0) X4(X, n##1) X4(X, n##2) X4(X, n##3)
#define X64(X, n) X16(X, n##0) X16(X, n##1) X16(X, n##2) X16(X, n##3)
#define X256(X, n) X64(X, n##0) X64(X, n##1) X64(X, n##2) X64(X, n##3)
#define X1024(X, n) X256(X, n##0) X256(X, n##1) X256(X, n##2) X256(X, n##3)
#define X4096(X) X1024(X, 0) X1024(X, 1) X1024(X, 2) X1024(X, 3)

#define LOAD(n)                                                                \
  int copy##n = secret;                                                        \
  if (flag)                                                                    \
    flag = 0;
#define USE(n) flag = copy##n;

int secret __rand__, flag;

void many_live_values(void) {
  X4096(LOAD);
  X4096(USE);
}

// SPDX-License-Identifier: MIT
// `regvault run` is invisible to the program, and names what it cannot run.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang --target=riscv64-linux-gnu %{hosted-flags} %s -o './-a b'
// RUN: clang --target=aarch64-linux-gnu %{hosted-flags} %s -o static
// RUN: clang --target=riscv64-linux-gnu -fuse-ld=lld %s -o dynamic
//
// RUN: echo input | sh -c 'regvault run static -- -h "two  words" ""; echo status $?' | FileCheck %s --strict-whitespace
// RUN: echo input | sh -c 'regvault run -- "-a b" -- -h "two  words" ""; echo status $?' | FileCheck %s --strict-whitespace
// RUN: echo input | sh -c 'regvault run dynamic -- -h "two  words" ""; echo status $?' | FileCheck %s --strict-whitespace
// CHECK: [--][-h][two  words][]input
// CHECK-NEXT: status 7
//
// RUN: sh -c 'regvault run static; echo status $?' | FileCheck %s --check-prefix=SIGNAL
// SIGNAL: status 141
//
// DEFINE: %{refuses} = 2>&1 | FileCheck %s --check-prefix=ERROR --implicit-check-not=Traceback
// ERROR: regvault: error: [[WHY]]
// RUN: not regvault run %{refuses} -DWHY='no program given'
// RUN: not regvault run absent %{refuses} -DWHY='absent: no such file'
// RUN: not regvault run . %{refuses} -DWHY='.: not a file'
// RUN: touch empty && not regvault run empty %{refuses} -DWHY='empty: not a 64-bit'
// RUN: head -c 80 static > cut && not regvault run cut %{refuses} -DWHY='cut: the file is truncated'
// RUN: clang --target=x86_64-linux-gnu -c -xc empty -o x86
// RUN: not regvault run x86 %{refuses} -DWHY='x86: built for neither'
// RUN: clang --target=aarch64-linux-gnu -c %s -o object
// RUN: not regvault run object %{refuses} -DWHY='object: not a linked program'
// RUN: clang --target=aarch64-linux-gnu -fuse-ld=lld -Wl,-dynamic-linker,/lib/other.so %s -o odd
// RUN: not regvault run odd %{refuses} -DWHY='odd: its loader /lib/other.so'
// RUN: chmod -x static && not regvault run static %{refuses} -DWHY='static: no execute permission'

#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv) {
  if (argc == 1)
    raise(SIGPIPE);
  for (int i = 1; i < argc; i++)
    printf("[%s]", argv[i]);
  for (int c; (c = getchar()) != EOF;)
    putchar(c);
  return 7;
}

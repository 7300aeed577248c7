// SPDX-License-Identifier: MIT
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{refused} = 2>&1 | FileCheck %s
// CHECK: regvault: error: {{.*}}[[WHY]]
//
// RUN: %{bare-metal} '-DBODY=return 7' %s -o seven
// RUN: sh -c 'regvault run --rtl seven; test $? = 7'
// RUN: not regvault run --rtl seven x %{refused} -DWHY='takes no arguments'
// RUN: not regvault run --latency 5 seven %{refused} -DWHY='need --rtl'
// RUN: not regvault run --rtl --waves no/file seven %{refused} -DWHY='no/file'
//
// RUN: %{bare-metal} '-DBODY=for (;;)' %s -o endless
// RUN: not regvault run --rtl --max-cycles 5000 endless %{refused} -DWHY='not ended after 5000 cycles'
// RUN: %{bare-metal} '-DBODY=for (;;) *(volatile int *)8 = 0' %s -o stray
// RUN: not regvault run --rtl stray %{refused} -DWHY='wrote to 0x8,'
// RUN: %{riscv64} -static %s -o hosted
// RUN: not regvault run --rtl hosted %{refused} -DWHY='is it a bare-metal program?'

#ifndef BODY
#define BODY return 0
#endif

int main(void) { BODY; }

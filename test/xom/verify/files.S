// SPDX-License-Identifier: MIT
// Stubs are found in every kind of file, and a damaged file is an error, never a pass.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang --target=x86_64-linux-gnu -c %s -o good.o
// RUN: llvm-ar rc good.a good.o && ld.lld -shared good.o -o good.so
// RUN: xomgen verify good.o good.a good.so | FileCheck %s
// CHECK: good.o: empty_template: passed (x86_64, 1 bytes)
// CHECK: good.a: empty_template: passed
// CHECK: good.so: empty_template: passed
// CHECK: stubs: 3, failed: 0

// RUN: clang --target=x86_64-linux-gnu -c %s -DVERSION=2 -o newer.o
// RUN: llvm-objcopy --remove-section=.xom.template.empty good.o none.o
// RUN: llvm-objcopy --dump-section=.xom.template.empty=whole good.o
// RUN: head -c 100 whole > part && llvm-objcopy --update-section=.xom.template.empty=part good.o cut.o
// RUN: sh -c 'for f in newer.o none.o cut.o part missing; do xomgen verify good.o $f; echo $?; done' \
// RUN:   2>&1 | grep -v passed | FileCheck %s --check-prefix=BAD
// BAD:      error: 'newer.o': 'empty_template': the template has version 2, not 1
// BAD-NEXT: 2
// BAD-NEXT: error: 'none.o': holds no stub
// BAD-NEXT: 2
// BAD-NEXT: error: 'cut.o': 'empty_template': the template is cut short
// BAD-NEXT: 2
// BAD-NEXT: error: 'part': The file was not recognized
// BAD-NEXT: 2
// BAD-NEXT: error: 'missing': No such file
// BAD-NEXT: 2

#define ARCH 1
#define FEATURES 0
#ifndef VERSION
#define VERSION 1
#endif
#include "Inputs/template.inc"

stub empty, version=VERSION
	ret
end

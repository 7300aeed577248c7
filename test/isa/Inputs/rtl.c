// SPDX-License-Identifier: MIT
// The RTL machine has no debugger to answer semihosting calls.

#include "../../../runtime/bare-metal/machine.h"

enum { SYS_WRITE0 = 0x04 };

void semihosting_call(long operation, const void *argument) {
  if (operation == SYS_WRITE0)
    machine_print(argument);
  else
    machine_exit(((const long *)argument)[1]);
}

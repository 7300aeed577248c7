// SPDX-License-Identifier: MIT
#ifndef REGVAULT_RUNTIME_H
#define REGVAULT_RUNTIME_H

// Stops with a message unless the instructions work here, and arranges for a
// message when an integrity check kills the process.
void regvault_report_faults(void);

_Noreturn void regvault_fail(const char *reason);

#endif

// SPDX-License-Identifier: MIT
// Making pages execute-only, and finding out whether they are.

#ifndef XOM_ENFORCEMENT_H
#define XOM_ENFORCEMENT_H

#include <stdbool.h>
#include <xom.h>

// Fails if the process has given up making executable memory.
enum xom_status xom_check_exec_policy(void);

// Takes pages that hold no secret yet, and then tries to read them.
enum xom_status xom_make_execute_only(void *pages, size_t size, bool *readable);

// Fails for readable pages, unless the caller has allowed them.
enum xom_status xom_check_enforced(bool readable);

#endif

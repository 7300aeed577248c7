// SPDX-License-Identifier: MIT
// Looks for secrets without holding them: a needle is eight bytes of a secret,
// each of them exclusive-ored with SCAN_MASK.

#ifndef TEST_SCAN_H
#define TEST_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCAN_MASK 0x5a

// Each search returns a bit for each `kind` that it found. An `aligned` needle
// counts only at a multiple of eight.
void scan_add(uint64_t masked, unsigned kind, bool aligned);
void scan_forget(void);

unsigned scan_bytes(const void *bytes, size_t size);
// Every page of this process that a load can read, whatever its mapping claims.
// Where nothing is enforced, that includes the stubs if `with_stubs`.
unsigned scan_memory(bool with_stubs);

// Makes the secret itself, with no more than one byte of it in a register.
void scan_unmask(void *secret, const void *masked, size_t size);

#endif

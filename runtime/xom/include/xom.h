// SPDX-License-Identifier: MIT
// libxom keeps secrets as immediates in execute-only code. docs/xom.md is the
// manual. Any thread may call any function.

#ifndef XOM_H
#define XOM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum xom_status {
  XOM_OK,
  // The machine or the process.
  XOM_ERR_UNENFORCED,
  XOM_ERR_EXEC_POLICY,
  XOM_ERR_LOCK_LIMIT,
  XOM_ERR_NO_MEMORY,
  XOM_ERR_SYSTEM,
  XOM_ERR_CPU,
  XOM_ERR_RANDOM,
  // The call.
  XOM_ERR_ARGUMENT,
  XOM_ERR_TEMPLATE,
  XOM_ERR_KEY_LENGTH,
  XOM_ERR_WEAK_KEY,
  XOM_ERR_IV_LENGTH,
  XOM_ERR_TAG_LENGTH,
  XOM_ERR_MESSAGE_LENGTH,
  XOM_ERR_STATE,
  // The data.
  XOM_ERR_MISMATCH,
  XOM_ERR_CHECKPOINT,
};

// The cause of a failure. For the status of this thread's latest failure, it
// has the particulars, and lasts until the thread's next failure.
const char *xom_strerror(enum xom_status status);

// Each of these gives up a protection, or speed.
enum xom_option {
  // Make stubs even where they can be read.
  XOM_ALLOW_UNENFORCED = 1,
  // Go on past RLIMIT_MEMLOCK, with stubs that may be written to swap.
  XOM_ALLOW_SWAP = 2,
  // Block signals during each call, and never overwrite the stack below it.
  XOM_BLOCK_SIGNALS = 4,
};

// Sets the process's options, and says whether stubs can be made with them.
// Without this call there are none. XOM_BLOCK_SIGNALS does not reach other
// threads that have already used the library.
enum xom_status xom_init(unsigned options);

enum xom_enforcement {
  XOM_UNENFORCED,
  XOM_PROTECTION_KEYS,
  XOM_EPAN,
  XOM_PAGE_TABLES,
  // These two also shut out debuggers, and clear an interrupted stub's
  // registers.
  XOM_KERNEL_DRIVER,
  XOM_HYPERVISOR,
};

// What stops a load from a stub, as found by trying one on a dummy page.
enum xom_enforcement xom_probe(void);
// "none", "protection keys", "EPAN", "execute-only page tables", "kernel
// driver" or "hypervisor".
const char *xom_enforcement_name(enum xom_enforcement enforcement);

// What xomgen emits.
struct xom_template;

// The `enum xom_feature` bits of <xom/template.h> that this machine has.
uint64_t xom_cpu_features(void);

// A template filled with secrets. Its fields are the library's.
struct xom_stub {
  const void *entry;
  struct xom_arena *arena;
};

// Keeps no readable copy of `secrets`; the caller wipes its own. A template
// that was given its key at build time takes none, and is wiped. On failure
// `stub` is zeroed.
enum xom_status xom_stub_create(struct xom_stub *stub,
                                const struct xom_template *code,
                                const void *secrets, size_t secrets_len);
// Wipes the stub and zeroes `stub`. A zeroed one is left alone.
void xom_stub_destroy(struct xom_stub *stub);

// Runs the stub on its integer and pointer arguments, and removes what a
// signal left of its registers. Pass zero for those that it does not take.
uint64_t xom_stub_call(const struct xom_stub *stub, uint64_t a, uint64_t b,
                       uint64_t c, uint64_t d, uint64_t e, uint64_t f);

// Zeroes memory, in a way that the compiler cannot remove.
void xom_wipe(void *bytes, size_t bytes_len);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

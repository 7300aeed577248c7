// SPDX-License-Identifier: MIT
// Stands in for the runtimes of --coverage, UBSan and KASAN, which are not
// packaged for cross-compilation.

#include "instrumentation-hooks.h"
#include <stdint.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names.
#define HOOK(name, action)                                                     \
  void name(void) { action; }
#define ACCESS(size)                                                           \
  HOOK(__asan_load##size##_noabort, hooks.accesses++)                          \
  HOOK(__asan_store##size##_noabort, hooks.accesses++)

volatile struct hooks hooks;

void llvm_gcov_init(void (*write)(void), void (*reset)(void)) {
  hooks.write_counters = write;
  hooks.reset_counters = reset;
}

void llvm_gcda_emit_arcs(uint32_t count, const uint64_t *counters) {
  while (count--)
    hooks.arcs_taken += counters[count];
}

HOOK(llvm_gcda_start_file, )
HOOK(llvm_gcda_emit_function, )
HOOK(llvm_gcda_summary_info, )
HOOK(llvm_gcda_end_file, )

HOOK(__ubsan_handle_add_overflow, hooks.overflows++)
HOOK(__ubsan_handle_type_mismatch_v1, abort())
HOOK(__ubsan_handle_out_of_bounds, abort())
HOOK(__ubsan_handle_function_type_mismatch, abort())

HOOK(__asan_register_globals, hooks.globals++)
HOOK(__asan_unregister_globals, )
HOOK(__asan_handle_no_return, )
ACCESS(4)
ACCESS(8)
// NOLINTEND(bugprone-reserved-identifier)

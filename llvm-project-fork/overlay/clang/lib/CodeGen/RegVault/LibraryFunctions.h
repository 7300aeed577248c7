// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The functions of the C library and of Linux that move or fill bytes.

#ifndef LLVM_CLANG_LIB_CODEGEN_REGVAULT_LIBRARYFUNCTIONS_H
#define LLVM_CLANG_LIB_CODEGEN_REGVAULT_LIBRARYFUNCTIONS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clang::regvault {

enum class Effect : uint8_t { Copy, Fill, Shuffle, Compare };

inline constexpr int None = -1, Result = -2;

/// The positions of a function's operands. Bytes are Size, times Count if any.
struct LibraryFunction {
  llvm::StringLiteral Name;
  Effect Does;
  int To, From, Size, Count = None;
};

/// What regvault_rekey() in <regvault.h> calls. Nothing defines it.
inline constexpr llvm::StringLiteral RekeyOnly = "regvault_rekey";

inline constexpr LibraryFunction LibraryFunctions[] = {
    {RekeyOnly, Effect::Copy, 0, 1, 2},
    {"memcpy", Effect::Copy, 0, 1, 2},
    {"memcpy_inline", Effect::Copy, 0, 1, 2},
    {"mempcpy", Effect::Copy, 0, 1, 2},
    {"memmove", Effect::Copy, 0, 1, 2},
    {"bcopy", Effect::Copy, 1, 0, 2},
    {"copy_from_kernel_nofault", Effect::Copy, 0, 1, 2},
    {"realloc", Effect::Copy, Result, 0, 1},
    {"reallocarray", Effect::Copy, Result, 0, 2, 1},
    {"krealloc", Effect::Copy, Result, 0, 1},
    {"krealloc_array", Effect::Copy, Result, 0, 2, 1},
    {"kvrealloc", Effect::Copy, Result, 0, 1},
    {"kmemdup", Effect::Copy, Result, 0, 1},
    {"kmemdup_array", Effect::Copy, Result, 0, 2, 1},
    {"kvmemdup", Effect::Copy, Result, 0, 1},
    {"devm_krealloc", Effect::Copy, Result, 1, 2},
    {"devm_krealloc_array", Effect::Copy, Result, 1, 3, 2},
    {"devm_kmemdup", Effect::Copy, Result, 1, 2},
    {"devm_kmemdup_array", Effect::Copy, Result, 1, 3, 2},
    // From is the byte to fill with.
    {"memset", Effect::Fill, 0, 1, 2},
    {"memset_inline", Effect::Fill, 0, 1, 2},
    {"bzero", Effect::Fill, 0, None, 1},
    {"explicit_bzero", Effect::Fill, 0, None, 1},
    {"calloc", Effect::Fill, Result, None, 1, 0},
    {"memcmp", Effect::Compare, 0, 1, 2},
    {"bcmp", Effect::Compare, 0, 1, 2},
    {"qsort", Effect::Shuffle, 0, None, None},
    {"qsort_r", Effect::Shuffle, 0, None, None},
    {"sort", Effect::Shuffle, 0, None, None},
    {"sort_r", Effect::Shuffle, 0, None, None},
};

/// Also finds a function under the names of its builtin and its wrappers.
inline const LibraryFunction *findLibraryFunction(llvm::StringRef Name) {
  for (llvm::StringRef Prefix : {"__builtin_", "__underlying_", "__"})
    Name.consume_front(Prefix);
  Name.consume_back("_chk");
  Name.consume_back("_noprof");
  const auto *Found = llvm::find_if(
      LibraryFunctions, [&](const auto &Each) { return Each.Name == Name; });
  return Found == std::end(LibraryFunctions) ? nullptr : Found;
}

} // namespace clang::regvault

#endif

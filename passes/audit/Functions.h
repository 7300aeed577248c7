// SPDX-License-Identifier: MIT
//
// Finds the functions of an ELF file and judges each one.

#ifndef REGVAULT_AUDIT_FUNCTIONS_H
#define REGVAULT_AUDIT_FUNCTIONS_H

#include "Relocations.h"
#include "ReturnAnalysis.h"

namespace regvault::audit {

struct Function {
  llvm::StringRef Name;
  Location Entry;
  ReturnVerdict Verdict;
};

/// In address order, with one entry for all the aliases of a function.
llvm::Expected<std::vector<Function>>
analyzeFunctions(const ElfFile &File, const Relocations &Relocs);

} // namespace regvault::audit

#endif

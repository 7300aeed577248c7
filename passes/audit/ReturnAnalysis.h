// SPDX-License-Identifier: MIT
//
// Decides from a function's instructions alone what becomes of its return
// address.

#ifndef REGVAULT_AUDIT_RETURNANALYSIS_H
#define REGVAULT_AUDIT_RETURNANALYSIS_H

#include "Decoder.h"

namespace regvault::audit {

struct ReturnVerdict {
  enum Kind { NeverSaved, Encrypted, InClear };

  Kind What = NeverSaved;
  /// For InClear: the instruction that shows it, and how.
  uint64_t Address = 0;
  llvm::StringRef Evidence;
};

/// \p Body starts at the function's entry and is sorted by address.
ReturnVerdict analyzeReturn(llvm::ArrayRef<Insn> Body,
                            SpecialRegisters Special);

} // namespace regvault::audit

#endif

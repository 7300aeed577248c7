// SPDX-License-Identifier: MIT
//
// Objects that share data must agree on how it is stored.

#ifndef REGVAULT_AUDIT_CONSISTENCY_H
#define REGVAULT_AUDIT_CONSISTENCY_H

#include "Records.h"

namespace regvault::audit {

/// One sentence for each disagreement, starting with the odd source's name.
std::vector<std::string> findDisagreements(llvm::ArrayRef<Marker> Program);

} // namespace regvault::audit

#endif

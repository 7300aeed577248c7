// SPDX-License-Identifier: MIT
//
// Follows secrets through a stub's registers, along every path and byte by
// byte, and reports each use that could reveal one. A secret starts at a key
// immediate or a classify point. What is loaded is public, as no secret may be
// stored.

#ifndef XOM_VERIFY_SECRETS_H
#define XOM_VERIFY_SECRETS_H

#include "Program.h"

namespace xom::verify {

void followSecrets(Program &Stub);

} // namespace xom::verify

#endif

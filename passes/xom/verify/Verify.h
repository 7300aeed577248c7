// SPDX-License-Identifier: MIT

#ifndef XOM_VERIFY_VERIFY_H
#define XOM_VERIFY_VERIFY_H

namespace xom {

/// `xomgen verify`. Argv[0] is the word "verify". Returns the exit status.
int verifyMain(int Argc, const char **Argv);

} // namespace xom

#endif

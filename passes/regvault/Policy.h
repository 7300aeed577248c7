// SPDX-License-Identifier: MIT
//
// Which protections apply to a module and to each of its functions.

#ifndef LLVM_REGVAULT_POLICY_H
#define LLVM_REGVAULT_POLICY_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace llvm::regvault {

// Each is a module flag, and a function attribute that is "true" or "false".
inline constexpr StringLiteral ReturnProtection = "regvault-return";
inline constexpr StringLiteral SpillProtection = "regvault-spill";

// Stored forms do not vary by function, so these are module flags only.
inline constexpr StringLiteral DataProtection = "regvault-data";
inline constexpr StringLiteral FunctionPointerProtection = "regvault-fnptr";

/// A function attribute: all of the function's values are sensitive.
inline constexpr StringLiteral SensitiveFunction = "regvault-sensitive";

/// Whether F has one of the two protections above. Functions that Clang did not
/// see, such as sanitizer constructors, follow the module if their subtarget
/// has the instructions.
bool isProtected(const Function &F, StringRef Protection, bool HasExtension);

} // namespace llvm::regvault

#endif

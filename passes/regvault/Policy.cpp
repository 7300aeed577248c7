// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Policy.h"
#include "llvm/IR/Module.h"

using namespace llvm;

bool regvault::isProtected(const Function &F, StringRef Protection,
                           bool HasExtension) {
  Attribute Decision = F.getFnAttribute(Protection);
  if (Decision.isValid())
    return Decision.getValueAsBool();
  return HasExtension && F.getParent()->getModuleFlag(Protection);
}

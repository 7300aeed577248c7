// SPDX-License-Identifier: MIT
//
// The architecture and extensions that stubs are compiled for.

#ifndef XOM_MACHINE_H
#define XOM_MACHINE_H

#include "xom/template.h"

#include "llvm/Target/TargetMachine.h"

namespace xom {

struct Machine {
  xom_arch Arch;
  llvm::Triple Triple;
  std::string CPU, TuneCPU, ABI;
  /// As LLVM spells them, each with its sign.
  std::vector<std::string> Features;
  /// The template's mask: what was asked for, and all that it implies.
  uint64_t FeatureMask = 0;

  static llvm::Expected<Machine> get(llvm::StringRef ArchName,
                                     llvm::ArrayRef<std::string> FeatureNames);

  bool isX86() const { return Arch == XOM_ARCH_X86_64; }
  bool isAArch64() const { return Arch == XOM_ARCH_AARCH64; }
  bool isRISCV() const { return Arch == XOM_ARCH_RISCV64; }
  bool restarts() const { return !isX86(); }
  /// `Feature` must be one of this architecture's.
  bool has(xom_feature Feature) const { return FeatureMask & Feature; }

  std::unique_ptr<llvm::TargetMachine> createTargetMachine() const;
};

/// Registers the back ends, and sets the options that LLVM keeps in globals.
void initializeLLVM();

} // namespace xom

#endif

// SPDX-License-Identifier: MIT
//
// In an object that is not linked yet, branches and table entries name their
// targets by relocation.

#ifndef REGVAULT_AUDIT_RELOCATIONS_H
#define REGVAULT_AUDIT_RELOCATIONS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Object/ELFObjectFile.h"

#include <optional>

namespace regvault::audit {

using ElfFile = llvm::object::ELF64LEObjectFile;

/// A section's index and an address. Once a file is linked the address is
/// enough, and the index is always 0.
using Location = std::pair<uint64_t, uint64_t>;

inline Location locate(const llvm::object::SectionRef &Section,
                       uint64_t Address) {
  return {Section.getObject()->isRelocatableObject() ? Section.getIndex() : 0,
          Address};
}

class Relocations {
public:
  static llvm::Expected<Relocations> read(const ElfFile &File);

  /// An undefined symbol lies in section 0.
  std::optional<Location> targetAt(Location Place) const;

private:
  llvm::DenseMap<Location, Location> Targets;
};

} // namespace regvault::audit

#endif

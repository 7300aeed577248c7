// SPDX-License-Identifier: MIT
//
// Reads what the compiler says about a file: markers, the list of its
// functions, and the slot table.

#ifndef REGVAULT_AUDIT_RECORDS_H
#define REGVAULT_AUDIT_RECORDS_H

#include "Relocations.h"

#include <map>
#include <set>
#include <string>

namespace regvault::audit {

struct Marker {
  std::string Source;
  std::set<std::string> Protections;
  /// Each function pointer, with the reason it is exempt; empty if it is not.
  std::map<std::string, std::string> Pointers;
};

struct Records {
  std::vector<Marker> Markers;
  /// The compiler's functions, and whether it claims to protect each.
  llvm::DenseMap<Location, bool> Claims;
  /// How many values start-up code encrypts.
  uint64_t StaticValues = 0;
  /// Whether some compiler, rather than only an assembler, made the file.
  bool Compiled = false;
};

llvm::Expected<Records> readRecords(const ElfFile &File,
                                    const Relocations &Relocs);

} // namespace regvault::audit

#endif

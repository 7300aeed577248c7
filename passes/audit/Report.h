// SPDX-License-Identifier: MIT
//
// Sets what the code does against what the compiler claimed, and prints it.

#ifndef REGVAULT_AUDIT_REPORT_H
#define REGVAULT_AUDIT_REPORT_H

#include "Functions.h"
#include "Records.h"

#include "llvm/Support/GlobPattern.h"

#include <array>

namespace regvault::audit {

struct Policy {
  /// Hold a linked file's assembly and libraries to the same rule.
  bool Strict = false;
  /// Functions that may save their return address in clear.
  std::vector<llvm::GlobPattern> Allowed;
};

class Report {
public:
  explicit Report(Policy Rules) : Rules(std::move(Rules)) {}

  llvm::Error add(const ElfFile &File, llvm::StringRef Name);
  /// Compares the unlinked objects with each other, as parts of one program.
  void finish();

  bool passed() const { return Problems.empty() && Functions[Missed].empty(); }
  void print(llvm::raw_ostream &OS, bool ListAll) const;
  void printJSON(llvm::raw_ostream &OS) const;

private:
  enum Category {
    Protected,
    NeverSaved,
    Exempt,
    Outside,
    Missed,
    CategoryCount
  };

  Category categorize(const Function &F, const Records &Said,
                      bool Linked) const;
  void addMarkers(Records &Said, llvm::StringRef Name, bool Linked);
  size_t exemptPointers() const;

  Policy Rules;
  std::array<std::vector<std::string>, CategoryCount> Functions;
  std::vector<std::string> Problems;
  std::vector<Marker> ObjectMarkers;
  std::set<std::string> Protections;
  std::set<std::pair<std::string, std::string>> Pointers;
  uint64_t Sources = 0;
  uint64_t StaticValues = 0;
};

} // namespace regvault::audit

#endif

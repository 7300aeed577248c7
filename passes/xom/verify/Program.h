// SPDX-License-Identifier: MIT
//
// One stub as a list of instructions, and the rules that it was seen to break.

#ifndef XOM_VERIFY_PROGRAM_H
#define XOM_VERIFY_PROGRAM_H

#include "Architecture.h"
#include "Template.h"

#include <map>

namespace xom::verify {

struct Step {
  Decoded Insn;
  bool HoldsKey = false; ///< in its immediate
  llvm::SmallVector<xom_point, 0> Points;
  llvm::SmallVector<unsigned, 2> Successors;
};

class Program {
public:
  /// Decodes the stub, and checks the rules that hold whatever is secret.
  Program(const Template &Stub, const Architecture &Arch);

  const Template &Stub;
  const Architecture &Arch;
  std::vector<Step> Steps;
  /// Missing if the code or its tables are too damaged to follow.
  std::optional<unsigned> Entry;

  void report(unsigned Offset, llvm::StringRef Rule, const llvm::Twine &What);
  bool passed() const { return Findings.empty(); }
  /// What is wrong, by offset and rule.
  const auto &findings() const { return Findings; }
  void printFindings(llvm::raw_ostream &Out, llvm::StringRef Name) const;

private:
  bool decode();
  bool attachSites();
  bool attachPoints();
  void checkAndLink(unsigned Index);
  std::optional<unsigned> stepAround(int64_t Offset) const;
  std::optional<unsigned> stepAt(int64_t Offset) const;

  std::map<std::pair<unsigned, llvm::StringRef>, std::string> Findings;
};

} // namespace xom::verify

#endif

// SPDX-License-Identifier: MIT

#include "Consistency.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace regvault::audit;

namespace {

/// Collects each source's answer to one question. The commonest is the norm.
class Poll {
public:
  void add(const Marker &Voter, const std::string &Answer) {
    Voters[Answer].push_back(Voter.Source);
  }

  void reportDissent(const Twine &Question,
                     std::vector<std::string> &Out) const {
    auto Norm = max_element(Voters, [](const auto &A, const auto &B) {
      return A.second.size() < B.second.size();
    });
    for (const auto &[Answer, Sources] : Voters)
      if (Answer != Norm->first)
        for (StringRef Source : Sources)
          Out.push_back((Source + " " + Question + " " + Answer + ", but " +
                         Norm->second.front() + " " + Question + " " +
                         Norm->first)
                            .str());
  }

private:
  std::map<std::string, SmallVector<StringRef, 1>> Voters;
};

} // namespace

/// Return and spill protection stay inside a function, so they may differ.
static std::string storedForms(const Marker &M) {
  SmallVector<StringRef> Names;
  for (StringRef Name : M.Protections)
    if (Name != "regvault-return" && Name != "regvault-spill")
      Names.push_back(Name);
  return Names.empty() ? "no protection" : join(Names, ",");
}

std::vector<std::string>
regvault::audit::findDisagreements(ArrayRef<Marker> Program) {
  Poll Forms;
  std::map<StringRef, Poll> Pointers;
  for (const Marker &M : Program) {
    Forms.add(M, storedForms(M));
    for (const auto &[Name, Reason] : M.Pointers)
      Pointers[Name].add(M, Reason.empty() ? "encrypted" : "in clear");
  }

  std::vector<std::string> Disagreements;
  Forms.reportDissent("stores data with", Disagreements);
  for (const auto &[Name, Answers] : Pointers)
    Answers.reportDissent("stores " + Name, Disagreements);
  return Disagreements;
}

// SPDX-License-Identifier: MIT

#include "Report.h"

#include "Consistency.h"

#include "regvault/marker.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace regvault::audit;

Report::Category Report::categorize(const Function &F, const Records &Said,
                                    bool Linked) const {
  if (F.Verdict.What == ReturnVerdict::Encrypted)
    return Protected;

  // An object is all its author's. A linked file also holds libraries.
  auto Claim = Said.Claims.find(F.Entry);
  bool Listed = Claim != Said.Claims.end();
  if (!Listed && Linked && !Said.Markers.empty() && !Rules.Strict)
    return Outside;

  if (F.Verdict.What == ReturnVerdict::NeverSaved)
    return NeverSaved;
  bool Allowed = any_of(Rules.Allowed, [&](const GlobPattern &Pattern) {
    return Pattern.match(F.Name);
  });
  return Allowed || (Listed && !Claim->second) ? Exempt : Missed;
}

void Report::addMarkers(Records &Said, StringRef Name, bool Linked) {
  if (Said.Markers.empty() && Said.Compiled)
    Problems.push_back(
        (Name + " has no marker: it was not compiled with -fsanitize=regvault")
            .str());
  // Without the list, every function of a linked file would pass as foreign.
  bool ClaimsReturn = any_of(Said.Markers, [](const Marker &M) {
    return M.Protections.count("regvault-return");
  });
  if (Linked && ClaimsReturn && Said.Claims.empty())
    Problems.push_back(
        (Name + " has lost its function list, " REGVAULT_FUNCTION_SECTION)
            .str());

  for (Marker &M : Said.Markers) {
    M.Source = formatv("{0} ({1})", M.Source, Name);
    Protections.insert(M.Protections.begin(), M.Protections.end());
    Pointers.insert(M.Pointers.begin(), M.Pointers.end());
  }
  Sources += Said.Markers.size();
  if (Linked)
    append_range(Problems, findDisagreements(Said.Markers));
  else
    append_range(ObjectMarkers, Said.Markers);
}

Error Report::add(const ElfFile &File, StringRef Name) {
  Relocations Relocs;
  if (Error E = Relocations::read(File).moveInto(Relocs))
    return E;
  std::vector<Function> Found;
  if (Error E = analyzeFunctions(File, Relocs).moveInto(Found))
    return E;
  Records Said;
  if (Error E = readRecords(File, Relocs).moveInto(Said))
    return E;

  bool Linked = !File.isRelocatableObject();
  addMarkers(Said, Name, Linked);
  StaticValues += Said.StaticValues;
  for (const Function &F : Found) {
    std::string Line = formatv("{0} in {1}", F.Name, Name);
    if (F.Verdict.What == ReturnVerdict::InClear)
      Line =
          formatv("{0}+{1:x} in {2} {3}", F.Name,
                  F.Verdict.Address - F.Entry.second, Name, F.Verdict.Evidence);
    Functions[categorize(F, Said, Linked)].push_back(std::move(Line));
  }
  return Error::success();
}

void Report::finish() {
  append_range(Problems, findDisagreements(ObjectMarkers));
}

size_t Report::exemptPointers() const {
  return count_if(Pointers,
                  [](const auto &Pointer) { return !Pointer.second.empty(); });
}

static void printLines(raw_ostream &OS, StringRef Label,
                       ArrayRef<std::string> Lines, bool All) {
  constexpr size_t Screenful = 20;
  size_t Shown = All ? Lines.size() : std::min(Lines.size(), Screenful);
  for (const std::string &Line : Lines.take_front(Shown))
    OS << Label << ": " << Line << '\n';
  if (Shown < Lines.size())
    OS << Label << ": " << Lines.size() - Shown << " more; --list shows all\n";
}

void Report::print(raw_ostream &OS, bool ListAll) const {
  if (ListAll) {
    printLines(OS, "protected", Functions[Protected], true);
    printLines(OS, "exempt", Functions[Exempt], true);
    printLines(OS, "outside", Functions[Outside], true);
    for (const auto &[Name, Reason] : Pointers)
      OS << "pointer: " << Name << " is "
         << (Reason.empty() ? "protected" : "exempt (" + Reason + ")") << '\n';
  }
  printLines(OS, "missed", Functions[Missed], ListAll);
  printLines(OS, "problem", Problems, ListAll);

  OS << formatv("marked sources       {0} ({1})\n", Sources,
                Protections.empty() ? "no protection"
                                    : join(Protections, ", "));
  OS << formatv("return addresses     {0} protected, {1} never saved, {2} "
                "exempt, {3} missed\n",
                Functions[Protected].size(), Functions[NeverSaved].size(),
                Functions[Exempt].size(), Functions[Missed].size());
  OS << formatv("outside marked code  {0} functions\n",
                Functions[Outside].size());
  OS << formatv("function pointers    {0} protected, {1} exempt\n",
                Pointers.size() - exemptPointers(), exemptPointers());
  OS << formatv("static values        {0} encrypted at start-up\n",
                StaticValues);
  OS << "result               " << (passed() ? "pass" : "FAIL") << '\n';
}

void Report::printJSON(raw_ostream &OS) const {
  OS << json::Value(json::Object{
            {"passed", passed()},
            {"marked_sources", Sources},
            {"returns_protected", Functions[Protected].size()},
            {"returns_never_saved", Functions[NeverSaved].size()},
            {"returns_exempt", Functions[Exempt].size()},
            {"returns_missed", Functions[Missed].size()},
            {"functions_outside", Functions[Outside].size()},
            {"pointers_protected", Pointers.size() - exemptPointers()},
            {"pointers_exempt", exemptPointers()},
            {"static_values", StaticValues},
            {"problems", Problems.size()},
        })
     << '\n';
}

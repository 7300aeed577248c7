// SPDX-License-Identifier: MIT

#include "Program.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace xom::verify;

Program::Program(const Template &Stub, const Architecture &Arch)
    : Stub(Stub), Arch(Arch) {
  if (Stub.Code.size() > XOM_MAX_CODE_SIZE) {
    report(XOM_MAX_CODE_SIZE, "size", "the code is larger than a page");
    return;
  }
  if (!decode() || !attachSites() || !attachPoints())
    return;
  for (unsigned Index = 0; Index != Steps.size(); ++Index)
    checkAndLink(Index);
  Entry = stepAt(Stub.Header.entry);
  if (!Entry)
    report(Stub.Header.entry, "control", "the entry is not an instruction");
}

bool Program::decode() {
  for (unsigned Offset = 0; Offset != Stub.Code.size();) {
    std::optional<Decoded> I = Arch.decode(Stub.Code, Offset);
    if (!I) {
      report(Offset, "instruction",
             "data, or an instruction of a feature that is not declared");
      return false;
    }
    Offset += I->Size;
    Steps.emplace_back().Insn = std::move(*I);
  }
  return true;
}

std::optional<unsigned> Program::stepAround(int64_t Offset) const {
  auto Found = partition_point(Steps, [&](const Step &S) {
    return S.Insn.Offset + S.Insn.Size <= Offset;
  });
  if (Offset < 0 || Found == Steps.end())
    return std::nullopt;
  return Found - Steps.begin();
}

std::optional<unsigned> Program::stepAt(int64_t Offset) const {
  std::optional<unsigned> Index = stepAround(Offset);
  return Index && Steps[*Index].Insn.Offset == Offset ? Index : std::nullopt;
}

bool Program::attachSites() {
  constexpr unsigned LongestSite = 4;
  for (const xom_site &Site : Stub.Sites) {
    unsigned First = stepAround(Site.offset).value_or(Steps.size());
    SmallVector<Decoded, LongestSite> From;
    for (const Step &S : ArrayRef(Steps).slice(First).take_front(LongestSite))
      From.push_back(S.Insn);
    unsigned Length = From.empty() ? 0 : Arch.siteLength(Site, From);
    bool Wide = is_contained({XOM_SITE_X86_64_IMM64, XOM_SITE_AARCH64_MOV64},
                             Site.form);
    if (!Length)
      report(Site.offset, "site", "not the fixed sequence for a key immediate");
    else if (Site.key_offset + (Wide ? 8 : 4) > Stub.Header.key_size)
      report(Site.offset, "site", "takes bytes from beyond the key");
    for (Step &S : MutableArrayRef(Steps).slice(First, Length))
      S.HoldsKey = true;
  }
  return passed();
}

bool Program::attachPoints() {
  for (const xom_point &Point : Stub.Points) {
    std::optional<unsigned> Index = stepAt(Point.offset);
    if (Index && Point.count && Point.number + Point.count <= 32 &&
        is_contained({XOM_POINT_DECLASSIFY, XOM_POINT_CLASSIFY}, Point.kind) &&
        is_contained({XOM_REGISTER_GENERAL, XOM_REGISTER_VECTOR}, Point.file))
      Steps[*Index].Points.push_back(Point);
    else
      report(Point.offset, "point", "marks no register of an instruction");
  }
  return passed();
}

void Program::checkAndLink(unsigned Index) {
  Step &S = Steps[Index];
  const Conventions ABI = Arch.conventions();
  VectorShape AnyShape;
  AnyShape.RegisterSize = ABI.VectorSizes.front();
  Effect E = Arch.describe(S.Insn, AnyShape);
  unsigned At = S.Insn.Offset;

  if (E.Control == Effect::Call)
    report(At, "call", "a call");
  else if (E.Control == Effect::IndirectJump)
    report(At, "indirect", "an indirect branch");
  else if (E.UsesOwnAddress)
    report(At, "constant", "uses the address of code or of a constant");
  else if (E.Unknown)
    report(At, "instruction", "not an instruction that a stub may use");

  if (E.Control == Effect::Branch || E.Control == Effect::Jump) {
    if (std::optional<unsigned> Target = stepAt(*S.Insn.Target))
      S.Successors.push_back(*Target);
    else
      report(At, "control", "branches to no instruction of the stub");
  }
  if (E.Control == Effect::Branch || E.Control == Effect::Next)
    S.Successors.push_back(Index + 1);

  // After register clearing, these lead back to the caller.
  for (const Access &Output : E.Outputs)
    if (Output.Slot < FirstVector && Output.Slot != ABI.StackPointer &&
        (ABI.Kept >> Output.Slot & 1) && E.Control != Effect::Call)
      report(At, "restart",
             "writes " + Arch.slotName(Output.Slot) +
                 ", which register clearing relies on");
}

void Program::report(unsigned Offset, StringRef Rule, const Twine &What) {
  Findings.try_emplace({Offset, Rule}, What.str());
}

void Program::printFindings(raw_ostream &Out, StringRef Name) const {
  // A damaged site table could hide where a built-in key is.
  bool HasKey = Stub.Header.flags & XOM_TEMPLATE_KEYED;
  for (const auto &[Where, What] : Findings) {
    auto [Offset, Rule] = Where;
    Out << Name << format("+%#x", Offset) << ": error: " << What;
    if (std::optional<unsigned> Index = stepAround(Offset); Index && !HasKey)
      Out << ": " << Arch.print(Steps[*Index].Insn);
    Out << " [" << Rule << "]\n";
  }
}

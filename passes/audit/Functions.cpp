// SPDX-License-Identifier: MIT

#include "Functions.h"

#include <map>

using namespace llvm;
using namespace llvm::object;
using namespace regvault::audit;

namespace {

struct Extent {
  StringRef Name;
  SectionRef Section;
  uint64_t Size; ///< 0 where assembly did not say
};

using ExtentMap = std::map<Location, Extent>;

} // namespace

/// Assembly often leaves out .type, so a global label counts too.
static bool mayStartFunction(const ELFSymbolRef &Symbol, StringRef Name) {
  if (Symbol.getELFType() != ELF::STT_NOTYPE)
    return Symbol.getELFType() == ELF::STT_FUNC ||
           Symbol.getELFType() == ELF::STT_GNU_IFUNC;
  return Symbol.getBinding() != ELF::STB_LOCAL && !Name.empty();
}

static Expected<ExtentMap> findExtents(const ElfFile &File) {
  ExtentMap Extents;
  for (ELFSymbolRef Symbol : File.symbols()) {
    StringRef Name;
    section_iterator Section = File.section_end();
    uint64_t Address = 0;
    if (Error E = Symbol.getName().moveInto(Name))
      return E;
    if (Error E = Symbol.getSection().moveInto(Section))
      return E;
    if (Section == File.section_end() || !Section->isText() ||
        !mayStartFunction(Symbol, Name))
      continue;
    if (Error E = Symbol.getAddress().moveInto(Address))
      return E;
    Extent Found{Name, *Section, Symbol.getSize()};
    Extent &Known =
        Extents.try_emplace(locate(*Section, Address), Found).first->second;
    if (Found.Size > Known.Size)
      Known = Found;
  }

  // A label inside a function is part of it.
  Location End;
  for (auto It = Extents.begin(); It != Extents.end();) {
    const auto &[Start, Found] = *It;
    if (Found.Size == 0 && Start < End) {
      It = Extents.erase(It);
      continue;
    }
    End = std::max(End, {Start.first, Start.second + Found.Size});
    ++It;
  }
  return Extents;
}

/// Without a size, a function reaches the next one or the end of its section.
static Expected<ArrayRef<uint8_t>> codeOf(ExtentMap::const_iterator It,
                                          const ExtentMap &Extents) {
  const auto &[Start, Found] = *It;
  StringRef Contents;
  if (Error E = Found.Section.getContents().moveInto(Contents))
    return E;
  uint64_t Size = Found.Size;
  if (Size == 0) {
    auto Next = std::next(It);
    bool HasNext =
        Next != Extents.end() && Next->second.Section == Found.Section;
    Size = HasNext ? Next->first.second - Start.second : Contents.size();
  }
  return arrayRefFromStringRef(
      Contents.substr(Start.second - Found.Section.getAddress(), Size));
}

static void relocateBranches(MutableArrayRef<Insn> Body, uint64_t Section,
                             const Relocations &Relocs) {
  for (Insn &I : Body) {
    if (!I.Target)
      continue;
    if (std::optional<Location> Target = Relocs.targetAt({Section, I.Address}))
      I.Target = Target->first == Section ? std::optional(Target->second)
                                          : std::nullopt;
  }
}

Expected<std::vector<Function>>
regvault::audit::analyzeFunctions(const ElfFile &File,
                                  const Relocations &Relocs) {
  std::unique_ptr<Decoder> D;
  if (Error E = Decoder::create(File).moveInto(D))
    return E;
  bool HasCode = any_of(File.sections(), [](SectionRef S) {
    return S.isText() && S.getSize() != 0;
  });
  ExtentMap Extents;
  if (Error E = findExtents(File).moveInto(Extents))
    return E;
  if (HasCode && Extents.empty())
    return createStringError(
        "has code but no function symbols; audit it before it is stripped");

  std::vector<Function> Functions;
  for (auto It = Extents.cbegin(); It != Extents.cend(); ++It) {
    ArrayRef<uint8_t> Code;
    if (Error E = codeOf(It, Extents).moveInto(Code))
      return E;
    if (Code.empty())
      continue;
    auto [Section, Address] = It->first;
    std::vector<Insn> Body = D->decode(Code, Address);
    relocateBranches(Body, Section, Relocs);
    Functions.push_back({It->second.Name, It->first,
                         analyzeReturn(Body, D->specialRegisters())});
  }
  return Functions;
}

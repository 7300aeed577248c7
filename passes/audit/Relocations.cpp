// SPDX-License-Identifier: MIT

#include "Relocations.h"

using namespace llvm;
using namespace llvm::object;
using namespace regvault::audit;

// ELFObjectFile's own relocation iterators abort on a damaged file.
static Expected<std::vector<ELF64LE::Rela>>
readEntries(const ELF64LEFile &Elf, const ELF64LE::Shdr &Header) {
  if (Header.sh_type == ELF::SHT_CREL) {
    auto Compact = Elf.crels(Header);
    if (!Compact)
      return Compact.takeError();
    return std::move(Compact->second);
  }
  auto Entries = Elf.relas(Header);
  if (!Entries)
    return Entries.takeError();
  return Entries->vec();
}

Expected<Relocations> Relocations::read(const ElfFile &File) {
  Relocations Result;
  if (!File.isRelocatableObject())
    return Result;

  const ELF64LEFile &Elf = File.getELFFile();
  for (SectionRef Section : File.sections()) {
    const ELF64LE::Shdr &Header = *File.getSection(Section.getRawDataRefImpl());
    if (Header.sh_type != ELF::SHT_RELA && Header.sh_type != ELF::SHT_CREL)
      continue;
    const ELF64LE::Shdr *Symbols = nullptr;
    if (Error E = Elf.getSection(Header.sh_link).moveInto(Symbols))
      return E;

    std::vector<ELF64LE::Rela> Entries;
    if (Error E = readEntries(Elf, Header).moveInto(Entries))
      return E;
    for (const ELF64LE::Rela &Entry : Entries) {
      // Hints such as R_RISCV_RELAX have no symbol.
      uint32_t Index = Entry.getSymbol(/*isMips64EL=*/false);
      if (Index == 0)
        continue;
      const ELF64LE::Sym *Symbol = nullptr;
      if (Error E = Elf.getSymbol(Symbols, Index).moveInto(Symbol))
        return E;
      section_iterator Home = File.section_end();
      if (Error E =
              File.toSymbolRef(Symbols, Index).getSection().moveInto(Home))
        return E;
      Result.Targets[{Header.sh_info, Entry.r_offset}] = {
          Home == File.section_end() ? 0 : Home->getIndex(),
          Symbol->st_value + Entry.r_addend};
    }
  }
  return Result;
}

std::optional<Location> Relocations::targetAt(Location Place) const {
  auto Found = Targets.find(Place);
  if (Found == Targets.end())
    return std::nullopt;
  return Found->second;
}

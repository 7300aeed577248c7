// SPDX-License-Identifier: MIT

#include "Records.h"

#include "regvault/marker.h"
#include "regvault/slots.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::object;
using namespace llvm::support::endian;
using namespace regvault::audit;

static Expected<Marker> parseMarker(StringRef Text) {
  Marker Result;
  StringRef Version = "none";
  for (StringRef Entry : split(Text, '\0')) {
    auto [Name, Value] = Entry.split('=');
    if (Name == "version") {
      Version = Value;
    } else if (Name == "source") {
      Result.Source = Value;
    } else if (Name == "protection") {
      Result.Protections.emplace(Value);
    } else if (Name == "protected") {
      Result.Pointers.emplace(Value, "");
    } else if (Name == "exempt") {
      auto [Pointer, Reason] = Value.split(' ');
      Result.Pointers[Pointer.str()] = Reason.empty() ? "unexplained" : Reason;
    }
  }
  if (Version != itostr(REGVAULT_MARKER_VERSION))
    return createStringError("its marker has version " + Version +
                             ", and this tool reads version " +
                             Twine(REGVAULT_MARKER_VERSION));
  return Result;
}

static Error readMarkers(const ElfFile &File, const ELF64LE::Shdr &Header,
                         Records &Out) {
  SmallVector<StringRef> Texts;
  Error Damage = Error::success();
  for (const ELF64LE::Note &Note : File.getELFFile().notes(Header, Damage))
    if (Note.getName() == REGVAULT_MARKER_OWNER &&
        Note.getType() == REGVAULT_MARKER_TYPE)
      Texts.push_back(
          Note.getDescAsStringRef(std::max<size_t>(Header.sh_addralign, 4)));
  if (Damage)
    return Damage;

  for (StringRef Text : Texts)
    if (Error E = parseMarker(Text).moveInto(Out.Markers.emplace_back()))
      return E;
  return Error::success();
}

static Error readClaims(SectionRef Section, StringRef Contents,
                        const Relocations &Relocs, Records &Out) {
  constexpr size_t Word = sizeof(uint64_t);
  if (Contents.size() % (2 * Word) != 0)
    return createStringError("its function list is damaged");
  for (size_t Offset = 0; Offset < Contents.size(); Offset += 2 * Word) {
    Location Linked{0, read64le(Contents.data() + Offset)};
    Location Entry = Relocs.targetAt(locate(Section, Offset)).value_or(Linked);
    Out.Claims[Entry] |= (read64le(Contents.data() + Offset + Word) &
                          REGVAULT_FUNCTION_RETURN_PROTECTED) != 0;
  }
  return Error::success();
}

static Error readSlots(StringRef Contents, Records &Out) {
  for (; !Contents.empty();
       Contents = Contents.drop_front(sizeof(regvault_slot))) {
    if (Contents.size() < sizeof(regvault_slot) ||
        uint8_t(Contents[offsetof(regvault_slot, form)]) > REGVAULT_FORM_SPLIT)
      return createStringError("its slot table is damaged");
    Out.StaticValues +=
        read32le(Contents.data() + offsetof(regvault_slot, count));
  }
  return Error::success();
}

/// A kernel's linker script folds the table into another section, and leaves
/// the symbols that bound it.
static Expected<StringRef> findFoldedSlots(const ElfFile &File) {
  std::optional<SymbolRef> Start, Stop;
  for (SymbolRef Symbol : File.symbols()) {
    StringRef Name;
    if (Error E = Symbol.getName().moveInto(Name))
      return E;
    if (Name == "__start_" REGVAULT_SLOT_SECTION)
      Start = Symbol;
    else if (Name == "__stop_" REGVAULT_SLOT_SECTION)
      Stop = Symbol;
  }
  section_iterator Section = File.section_end();
  if (Start && Stop)
    if (Error E = Start->getSection().moveInto(Section))
      return E;
  if (Section == File.section_end())
    return "";

  StringRef Contents;
  if (Error E = Section->getContents().moveInto(Contents))
    return E;
  auto OffsetOf = [&](SymbolRef Symbol) {
    return cantFail(File.getSymbol(Symbol.getRawDataRefImpl()))->st_value -
           Section->getAddress();
  };
  return Contents.slice(OffsetOf(*Start), OffsetOf(*Stop));
}

static Error readSection(const ElfFile &File, SectionRef Section,
                         const Relocations &Relocs, Records &Out) {
  StringRef Name, Contents;
  if (Error E = Section.getName().moveInto(Name))
    return E;
  if (Error E = Section.getContents().moveInto(Contents))
    return E;

  const ELF64LE::Shdr &Header = *File.getSection(Section.getRawDataRefImpl());
  if (Header.sh_type == ELF::SHT_NOTE)
    return readMarkers(File, Header, Out);
  if (Name == REGVAULT_FUNCTION_SECTION)
    return readClaims(Section, Contents, Relocs, Out);
  if (Name == REGVAULT_SLOT_SECTION)
    return readSlots(Contents, Out);
  if (Name == ".comment")
    Out.Compiled |= Contents.contains("clang") || Contents.contains("GCC");
  return Error::success();
}

Expected<Records> regvault::audit::readRecords(const ElfFile &File,
                                               const Relocations &Relocs) {
  Records Result;
  for (SectionRef Section : File.sections())
    if (Error E = readSection(File, Section, Relocs, Result))
      return E;
  if (Result.StaticValues == 0) {
    StringRef Slots;
    if (Error E = findFoldedSlots(File).moveInto(Slots))
      return E;
    if (Error E = readSlots(Slots, Result))
      return E;
  }
  return Result;
}

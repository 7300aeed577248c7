// SPDX-License-Identifier: MIT
//
// `xomgen verify`: finds every stub in the given files, and checks each.

#include "Verify.h"

#include "Secrets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::object;
using namespace xom::verify;

namespace {

enum ExitStatus { Passed, Failed, BadInput };

constexpr StringRef Usage = R"(usage: xomgen verify FILE...

Checks the machine code of every stub in these objects, archives, libraries or
programs. Exits with 1 if a stub breaks a rule, and with 2 if a file cannot be
read or holds no stub.
)";

class Verifier {
public:
  Error checkFile(StringRef Path);

  unsigned Stubs = 0, Failures = 0;

private:
  Error checkBinary(const Binary &File, StringRef Name);
  Error checkSection(const SectionRef &Section, StringRef File);
};

} // namespace

static std::string symbolAt(const SectionRef &Section, uint64_t Offset) {
  for (const SymbolRef &Symbol : Section.getObject()->symbols()) {
    std::optional<StringRef> Name = expectedToOptional(Symbol.getName());
    if (Name && Name->contains("_template") && Section.containsSymbol(Symbol) &&
        expectedToOptional(Symbol.getAddress()) ==
            Section.getAddress() + Offset)
      return Name->str();
  }
  return "stub at " + std::to_string(Offset);
}

Error Verifier::checkSection(const SectionRef &Section, StringRef File) {
  StringRef Contents;
  if (Error E = Section.getContents().moveInto(Contents))
    return E;
  for (uint64_t Offset = 0; Offset != Contents.size();) {
    std::string Symbol = symbolAt(Section, Offset);
    Expected<Template> Stub =
        Template::read(arrayRefFromStringRef(Contents.drop_front(Offset)));
    if (!Stub)
      return createFileError(Symbol, Stub.takeError());
    std::unique_ptr<Architecture> Arch = Architecture::create(Stub->Header);
    if (!Arch)
      return createStringError(Symbol + " is for an unknown architecture");

    Program Code(*Stub, *Arch);
    followSecrets(Code);
    std::string Name = (File + ": " + Symbol).str();
    if (Code.passed())
      outs() << Name << ": passed (" << Arch->name() << ", "
             << Stub->Code.size() << " bytes)\n";
    Code.printFindings(outs(), Name);
    ++Stubs;
    Failures += !Code.passed();
    Offset += Stub->Header.size;
  }
  return Error::success();
}

Error Verifier::checkBinary(const Binary &File, StringRef Name) {
  const auto *Object = dyn_cast<ObjectFile>(&File);
  if (!Object)
    return createStringError("not an object file");
  for (const SectionRef &Section : Object->sections()) {
    StringRef SectionName;
    if (Error E = Section.getName().moveInto(SectionName))
      return E;
    if (SectionName.starts_with(XOM_TEMPLATE_SECTION))
      if (Error E = checkSection(Section, Name))
        return E;
  }
  return Error::success();
}

Error Verifier::checkFile(StringRef Path) {
  Expected<OwningBinary<Binary>> File = createBinary(Path);
  if (!File)
    return File.takeError();
  const auto *Library = dyn_cast<Archive>(File->getBinary());
  if (!Library)
    return checkBinary(*File->getBinary(), Path);

  Error Damage = Error::success();
  for (const Archive::Child &Member : Library->children(Damage)) {
    Expected<std::unique_ptr<Binary>> Object = Member.getAsBinary();
    if (Error E = Object ? checkBinary(**Object, Path) : Object.takeError())
      return joinErrors(std::move(E), std::move(Damage));
  }
  return Damage;
}

int xom::verifyMain(int Argc, const char **Argv) {
  ArrayRef<const char *> Paths(Argv + 1, Argv + Argc);
  if (Paths.empty() || StringRef(Paths[0]).starts_with("-")) {
    bool Asked =
        !Paths.empty() && is_contained<StringRef>({"-h", "--help"}, Paths[0]);
    (Asked ? outs() : errs()) << Usage;
    return Asked ? Passed : BadInput;
  }
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();

  ExitOnError Check("xomgen: error: ", BadInput);
  Verifier All;
  for (StringRef Path : Paths) {
    unsigned Before = All.Stubs;
    if (Error E = All.checkFile(Path))
      Check(createFileError(Path, std::move(E)));
    if (All.Stubs == Before)
      Check(createFileError(Path, createStringError("holds no stub")));
  }
  outs() << "stubs: " << All.Stubs << ", failed: " << All.Failures << "\n";
  return All.Failures ? Failed : Passed;
}

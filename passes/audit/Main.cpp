// SPDX-License-Identifier: MIT
//
// The program behind `regvault audit`, which documents the options.

#include "Report.h"

#include "llvm/Object/Archive.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::object;
using namespace regvault::audit;

static cl::list<std::string> Files(cl::Positional, cl::OneOrMore);
static cl::list<std::string> AllowedNames("allow");
static cl::opt<bool> Strict("strict");
static cl::opt<bool> ListAll("list");
static cl::opt<bool> AsJSON("json");

enum ExitStatus { Passed, Failed, BadInput };

static Error addObject(Report &Findings, MemoryBufferRef Buffer,
                       StringRef Name) {
  if (identify_magic(Buffer.getBuffer()) == file_magic::bitcode)
    return createStringError(
        "holds bitcode, not machine code; audit the linked program");
  if (getElfArchType(Buffer.getBuffer()) !=
          std::pair<unsigned char, unsigned char>(ELF::ELFCLASS64,
                                                  ELF::ELFDATA2LSB) ||
      !Buffer.getBuffer().starts_with(ELF::ElfMagic))
    return createStringError("not a 64-bit little-endian ELF file");
  Expected<ElfFile> File = ElfFile::create(Buffer);
  return File ? Findings.add(*File, Name) : File.takeError();
}

static Error addMember(Report &Findings, const Archive::Child &Member,
                       StringRef Path) {
  MemoryBufferRef Contents;
  if (Error E = Member.getMemoryBufferRef().moveInto(Contents))
    return createFileError(Path, std::move(E));
  std::string Name = (Path + ":" + Contents.getBufferIdentifier()).str();
  // Members lie at even offsets, but ELF structures need more alignment.
  std::unique_ptr<MemoryBuffer> Aligned =
      MemoryBuffer::getMemBufferCopy(Contents.getBuffer());
  if (Error E = addObject(Findings, *Aligned, Name))
    return createFileError(Name, std::move(E));
  return Error::success();
}

static Error addArchive(Report &Findings, MemoryBufferRef Buffer,
                        StringRef Path) {
  std::unique_ptr<Archive> Library;
  if (Error E = Archive::create(Buffer).moveInto(Library))
    return createFileError(Path, std::move(E));
  Error Damage = Error::success();
  for (const Archive::Child &Member : Library->children(Damage))
    if (Error E = addMember(Findings, Member, Path))
      return joinErrors(std::move(E), std::move(Damage));
  return Damage ? createFileError(Path, std::move(Damage)) : Error::success();
}

static Error addFile(Report &Findings, StringRef Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  if (identify_magic((*Buffer)->getBuffer()) == file_magic::archive)
    return addArchive(Findings, **Buffer, Path);
  if (Error E = addObject(Findings, **Buffer, Path))
    return createFileError(Path, std::move(E));
  return Error::success();
}

int main(int Argc, char **Argv) {
  InitLLVM Session(Argc, Argv);
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();
  cl::ParseCommandLineOptions(Argc, Argv);
  ExitOnError Check("regvault: error: ", BadInput);

  Policy Rules;
  Rules.Strict = Strict;
  for (const std::string &Pattern : AllowedNames)
    Rules.Allowed.push_back(Check(GlobPattern::create(Pattern)));

  Report Findings(std::move(Rules));
  for (const std::string &Path : Files)
    Check(addFile(Findings, Path));
  Findings.finish();

  if (AsJSON)
    Findings.printJSON(outs());
  else
    Findings.print(outs(), ListAll);
  return Findings.passed() ? Passed : Failed;
}

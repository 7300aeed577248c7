// SPDX-License-Identifier: MIT
//
// xomgen: compiles C functions into templates of execute-only stubs.

#include "Diagnostics.h"
#include "Stub.h"
#include "verify/Verify.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace xom;

static const char Overview[] =
    R"(compiles keyed C routines into execute-only stubs.

Each function marked XOM_STUB (see <xom/stub.h>) becomes a template, which libxom
fills with a key. Code that could expose the key is an error at its source line.
The manual is docs/xomgen.md.

  xomgen mac.c -o mac.o --header=mac.h    compile
  xomgen verify FILE...                   check the stubs in objects or programs
)";

static cl::OptionCategory Category("Options");
static cl::opt<std::string> SourcePath(cl::Positional, cl::desc("SOURCE.c"),
                                       cl::cat(Category));
static cl::opt<std::string> ObjectPath("o", cl::value_desc("file"),
                                       cl::desc("The object to write"),
                                       cl::cat(Category));
static cl::opt<std::string>
    HeaderPath("header", cl::value_desc("file"),
               cl::desc("Also write a C header that declares the stubs"),
               cl::cat(Category));
static cl::opt<std::string> AssemblyPath(
    "assembly", cl::value_desc("file"),
    cl::desc("Also list the code, without any key, even if it is refused"),
    cl::cat(Category));
static cl::opt<std::string>
    DepfilePath("depfile", cl::value_desc("file"),
                cl::desc("Also write the object's dependencies, for make"),
                cl::cat(Category));
static cl::opt<std::string>
    ArchName("arch", cl::value_desc("name"),
             cl::desc("x86_64, aarch64 or riscv64; this machine's by default"),
             cl::cat(Category));
static cl::list<std::string>
    FeatureNames("features", cl::CommaSeparated, cl::value_desc("a,b"),
                 cl::desc("CPU extensions to use, such as aes,avx2"),
                 cl::cat(Category));
static cl::opt<std::string> KeyPath(
    "key-file", cl::value_desc("file"),
    cl::desc("Build in the key that this file holds, in hexadecimal or raw"),
    cl::cat(Category));
static cl::opt<std::string> Suffix("suffix", cl::value_desc("text"),
                                   cl::desc("Append this to each stub's name"),
                                   cl::cat(Category));
static cl::list<std::string> Defines("D", cl::Prefix,
                                     cl::value_desc("name=value"),
                                     cl::desc("Define a macro"),
                                     cl::cat(Category));
static cl::list<std::string>
    Includes("I", cl::Prefix, cl::value_desc("folder"),
             cl::desc("Search this folder for headers"), cl::cat(Category));
static cl::opt<bool>
    Summary("summary",
            cl::desc("Print each stub's size, stack use and patch sites"),
            cl::cat(Category));

namespace {
struct OutputFile {
  StringRef Path;
  std::string Contents;
  bool HoldsKey = false;
};
} // namespace

/// Writes all the files under temporary names before it replaces any.
static Error writeFiles(ArrayRef<OutputFile> Files) {
  std::vector<std::pair<sys::fs::TempFile, StringRef>> Pending;
  scope_exit Discard([&] {
    for (auto &Entry : Pending)
      consumeError(Entry.first.discard());
  });
  for (const OutputFile &File : Files) {
    if (File.Path.empty())
      continue;
    Expected<sys::fs::TempFile> Temporary = sys::fs::TempFile::create(
        File.Path + ".%%%%%%", File.HoldsKey ? 0600 : 0666);
    if (!Temporary)
      return createFileError(File.Path, Temporary.takeError());
    raw_fd_ostream Stream(Temporary->FD, /*shouldClose=*/false);
    Pending.emplace_back(std::move(*Temporary), File.Path);
    (Stream << File.Contents).flush();
    std::error_code EC = Stream.error();
    Stream.clear_error();
    if (EC)
      return createFileError(File.Path, EC);
  }
  for (; !Pending.empty(); Pending.pop_back())
    if (Error E = Pending.back().first.keep(Pending.back().second))
      return createFileError(Pending.back().second, std::move(E));
  return Error::success();
}

static Error checkOptions() {
  if (SourcePath.empty() || ObjectPath.empty())
    return createStringError("give a source file and -o; see xomgen --help");
  if (!all_of(Suffix, [](char C) { return isAlnum(C) || C == '_'; }))
    return createStringError("--suffix takes letters, digits and underscores");
  if (KeyPath.getNumOccurrences() && KeyPath.empty())
    return createStringError("--key-file names no file");
  SmallVector<StringRef> Taken = {SourcePath, KeyPath};
  for (StringRef Path : {StringRef(ObjectPath), StringRef(HeaderPath),
                         StringRef(AssemblyPath), StringRef(DepfilePath)}) {
    if (Path.empty())
      continue;
    if (any_of(Taken, [&](StringRef Other) {
          return sys::path::remove_leading_dotslash(Other) ==
                     sys::path::remove_leading_dotslash(Path) ||
                 sys::fs::equivalent(Other, Path);
        }))
      return createStringError("'" + Path +
                               "' is named twice, and would be overwritten");
    if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
      return createStringError("'" + Path + "' is not a regular file");
    Taken.push_back(Path);
  }
  return Error::success();
}

/// <xom/stub.h> is in the include folder beside the folder of this program.
static std::vector<std::string> clangOptions(const char *Program) {
  std::vector<std::string> Options;
  for (const std::string &Definition : Defines)
    append_values(Options, "-D", Definition);
  for (const std::string &Folder : Includes)
    append_values(Options, "-I", Folder);
  std::string Path = sys::fs::getMainExecutable(Program, &Category);
  append_values(Options, "-isystem",
                (sys::path::parent_path(Path) + "/../include").str());
  return Options;
}

static Error compileStub(Module &M, Stub &S, const Machine &Target) {
  Function &F = *M.getFunction(S.Name);
  if (Target.restarts())
    if (Error E = checkRestartable(F))
      return E;
  if (Error E = lowerPlaceholders(F, S.KeySize, Target))
    return E;
  if (Error E = generateCode(M, S, Target, !AssemblyPath.empty()))
    return E;
  S.Name += Suffix;
  if (Summary)
    outs() << S.Name << ": " << S.Code.size() << " bytes of code, "
           << S.StackSize << " of stack, " << S.Sites.size()
           << " patch sites\n";
  return Error::success();
}

static Error compile(const char *Program) {
  if (Error E = checkOptions())
    return E;
  Expected<Machine> Target = Machine::get(
      ArchName.empty() ? Triple(sys::getProcessTriple()).getArchName().str()
                       : ArchName,
      FeatureNames);
  if (!Target)
    return Target.takeError();

  std::vector<std::string> Options = clangOptions(Program);
  if (!DepfilePath.empty())
    append_values(Options, "-MD", "-MF", DepfilePath, "-MQ", ObjectPath);
  LLVMContext Context;
  std::unique_ptr<Module> M;
  if (Error E = parseSource(SourcePath, Options, *Target, Context).moveInto(M))
    return E;
  std::vector<Stub> Stubs;
  if (Error E = findStubs(*M).moveInto(Stubs))
    return E;
  if (!KeyPath.empty())
    if (Error E = readKeyFile(KeyPath, Stubs))
      return E;

  optimize(*M, Stubs, *Target);
  Error Errors = Error::success();
  std::string Assembly;
  for (Stub &S : Stubs) {
    append(Errors, compileStub(*M, S, *Target));
    Assembly += S.Assembly;
  }
  append(Errors, writeFiles({{AssemblyPath, Assembly}}));
  if (Errors)
    return Errors;
  return writeFiles(
      {{ObjectPath, writeObject(Stubs, *Target), !KeyPath.empty()},
       {HeaderPath, writeHeader(Stubs)}});
}

/// The back end stops this way at an intrinsic that the features lack.
static void reportBackEndFailure(void *, const char *Reason, bool) {
  errs() << "xomgen: error: cannot generate code for " << SourcePath
         << "; is an extension missing from --features?\n"
         << Reason << "\n";
  exit(1);
}

int main(int Count, const char **Arguments) {
  InitLLVM Initialized(Count, Arguments);
  if (Count > 1 && StringRef(Arguments[1]) == "verify")
    return verifyMain(Count - 1, Arguments + 1);
  initializeLLVM();
  install_fatal_error_handler(reportBackEndFailure);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Count, Arguments, Overview);
  if (Error E = compile(Arguments[0])) {
    report(std::move(E));
    return 1;
  }
  return 0;
}

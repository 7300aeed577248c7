// SPDX-License-Identifier: MIT
//
// A stub on its way from C to a template, and the steps that take it there.

#ifndef XOM_STUB_H
#define XOM_STUB_H

#include "Machine.h"

#include "llvm/IR/Module.h"

namespace llvm::object {
class ObjectFile;
} // namespace llvm::object

namespace xom {

/// As many as x86-64 passes in registers.
constexpr unsigned MaxParameters = 6;
/// A larger frame could step over a guard page, and push what a signal saves
/// below the part of the stack that libxom scrubs.
constexpr unsigned MaxStackSize = 4096;

struct Stub {
  std::string Name;
  unsigned KeySize = 0;
  /// C types, for the generated header.
  std::string ResultType;
  std::vector<std::string> ParameterTypes;
  unsigned ResultSize = 0;

  std::vector<uint8_t> Code;
  std::vector<xom_site> Sites;
  std::vector<xom_point> Points;
  unsigned StackSize = 0;
  /// From --key-file; otherwise empty.
  std::vector<uint8_t> Key;
  std::string Assembly;
};

/// Runs Clang, which prints its own diagnostics. The result is unoptimised.
llvm::Expected<std::unique_ptr<llvm::Module>>
parseSource(llvm::StringRef Path, llvm::ArrayRef<std::string> ClangOptions,
            const Machine &Target, llvm::LLVMContext &Context);

/// Lists the functions marked XOM_STUB, and checks their signatures.
llvm::Expected<std::vector<Stub>> findStubs(llvm::Module &M);

/// Inlines everything into the stubs, and optimises them.
void optimize(llvm::Module &M, llvm::ArrayRef<Stub> Stubs,
              const Machine &Target);

/// Refuses a stub that would give another result if it were cut short and run
/// again.
llvm::Error checkRestartable(llvm::Function &F);

/// Turns the placeholders of <xom/stub.h> into instructions, and refuses
/// references to anything outside the function.
llvm::Error lowerPlaceholders(llvm::Function &F, unsigned KeySize,
                              const Machine &Target);

/// Fills in the code and tables of `S`, or says which rule the code breaks.
llvm::Error generateCode(const llvm::Module &M, Stub &S, const Machine &Target,
                         bool WantAssembly);

/// Runs the verifier on `S`. `Compiled` has the line table of its code.
llvm::Error recheck(const Stub &S, const Machine &Target,
                    const llvm::Function &F,
                    const llvm::object::ObjectFile &Compiled);

/// The template of `S`, without its key.
std::vector<uint8_t> layOutTemplate(const Stub &S, const Machine &Target);

/// An ELF object that holds the templates.
std::string writeObject(llvm::ArrayRef<Stub> Stubs, const Machine &Target);

/// A C header that declares the templates, and a typed call for each.
std::string writeHeader(llvm::ArrayRef<Stub> Stubs);

/// Gives the key in `Path` to every stub that takes one.
llvm::Error readKeyFile(llvm::StringRef Path,
                        llvm::MutableArrayRef<Stub> Stubs);

} // namespace xom

#endif

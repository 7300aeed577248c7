// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What RegVault records about a module, its functions and its static objects.

#include "CGRegVault.h"
#include "CodeGenFunction.h"
#include "Errors.h"
#include "Layouts.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/RegVault/Marks.h"
#include "llvm/RegVault/Policy.h"
#include "llvm/RegVault/marker.h"
#include <set>

using namespace clang;
using namespace clang::regvault;

static SmallVector<StringRef, 5> protectionsOf(const CodeGenModule &CGM) {
  SmallVector<StringRef, 5> Names;
  serializeSanitizerSet(
      {CGM.getLangOpts().Sanitize.Mask &
       (SanitizerKind::RegVault | SanitizerKind::RegVaultFnptrAddress)},
      Names);
  return Names;
}

void regvault::startModule(CodeGenModule &CGM) {
  Layouts::current().reset();
  DeferredErrors.clear();
  if (CGM.getLangOpts().Sanitize.hasOneOf(SanitizerKind::RegVaultData |
                                          SanitizerKind::RegVaultFnptr))
    Layouts::current().emplace(CGM.getContext(), CGM.getLLVMContext());
}

void regvault::startFunction(CodeGenFunction &CGF, const Decl *D) {
  if (!CGF.getLangOpts().Sanitize.hasOneOf(SanitizerKind::RegVault))
    return;
  auto Decide = [&](StringRef Protection, SanitizerMask Kind) {
    CGF.CurFn->addFnAttr(Protection, llvm::toStringRef(CGF.SanOpts.has(Kind)));
  };
  Decide(llvm::regvault::ReturnProtection, SanitizerKind::RegVaultReturn);
  Decide(llvm::regvault::SpillProtection, SanitizerKind::RegVaultSpill);
  const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
  if (!Function)
    return;
  if (traitsOf(Function) & Sensitive) {
    CGF.CurFn->addFnAttr(llvm::regvault::SensitiveFunction);
    // Inlined, its values would be spilled by the rules of its caller.
    if (!Function->hasAttr<AlwaysInlineAttr>())
      CGF.CurFn->addFnAttr(llvm::Attribute::NoInline);
  }
  if (Layouts::current())
    checkPointers(Function);
}

static void describe(llvm::GlobalVariable *Object, Layout Contents,
                     StringRef Name, SourceLocation Location) {
  if (Contents && !Object->hasAvailableExternallyLinkage())
    Object->setMetadata(
        llvm::regvault::StaticObjectMetadata,
        llvm::regvault::Subject{Contents, Name, Location.getRawEncoding()}
            .encode());
}

void regvault::describeStatic(CodeGenModule &, llvm::GlobalVariable *Object,
                              const VarDecl &D) {
  if (!Layouts::current() || !Object->hasInitializer())
    return;
  checkPointers(&D);
  describe(Object, Layouts::current()->of(&D, D.getAnyInitializer()),
           D.getName(), D.getLocation());
}

void regvault::describeStatic(CodeGenModule &, llvm::GlobalVariable *Object,
                              const CompoundLiteralExpr &Literal) {
  if (Layouts::current())
    describe(
        Object,
        Layouts::current()->of(Literal.getType(), Literal.getInitializer()),
        "compound literal", Literal.getExprLoc());
}

static void remark(CodeGenModule &CGM, const DeclaratorDecl *D,
                   const Twine &What) {
  if (!CGM.getCodeGenOpts().OptimizationRemark.patternMatches("regvault"))
    return;
  DiagnosticsEngine &Diagnostics = CGM.getDiags();
  Diagnostics.Report(D->getLocation(),
                     Diagnostics.getCustomDiagID(DiagnosticsEngine::Remark,
                                                 "'%0' %1 [-Rpass=regvault]"))
      << slotName(D) << What.str();
}

/// The marker's entries for the function pointers that this file uses.
static std::set<std::string> listDeclarations(CodeGenModule &CGM) {
  std::set<std::string> Entries;
  if (!Layouts::current())
    return Entries;
  for (const DeclaratorDecl *D : Layouts::current()->declarationsUsed()) {
    if (randTraits(D)) {
      remark(CGM, D, "is protected as __rand__ data");
    } else if (!CGM.getLangOpts().Sanitize.has(SanitizerKind::RegVaultFnptr)) {
      continue;
    } else if (StringRef Reason = exemption(D); Reason.empty()) {
      remark(CGM, D, "is a protected function pointer");
      Entries.insert("protected=" + slotName(D));
    } else {
      remark(CGM, D, "is an exempt function pointer: " + Reason);
      Entries.insert("exempt=" + slotName(D) + " " + Reason.str());
    }
  }
  return Entries;
}

static void emitMarker(CodeGenModule &CGM, ArrayRef<std::string> Entries) {
  std::string Text = llvm::join(Entries, StringRef("\0", 1)) + '\0';
  std::string Assembly;
  llvm::raw_string_ostream Out(Assembly);
  Out << "\t.pushsection " REGVAULT_MARKER_SECTION ",\"\",@note\n\t.balign 4\n"
      << "\t.long " << sizeof(REGVAULT_MARKER_OWNER) << ", " << Text.size()
      << ", " << REGVAULT_MARKER_TYPE
      << "\n\t.asciz \"" REGVAULT_MARKER_OWNER "\"\n"
      << "\t.balign 4\n\t.ascii \"";
  Out.write_escaped(Text);
  Out << "\"\n\t.balign 4\n\t.popsection";
  CGM.getModule().appendModuleInlineAsm(Assembly);
}

/// An alias has its own declaration, and so could have its own stored form.
static void checkAliases(CodeGenModule &CGM) {
  auto VariableOf = [&](const llvm::GlobalValue *Global) -> const VarDecl * {
    GlobalDecl Found;
    return Global && CGM.lookupRepresentativeDecl(Global->getName(), Found)
               ? dyn_cast<VarDecl>(Found.getDecl())
               : nullptr;
  };
  for (const llvm::GlobalAlias &Symbol : CGM.getModule().aliases()) {
    const VarDecl *Alias = VariableOf(&Symbol);
    const VarDecl *Target = VariableOf(Symbol.getAliaseeObject());
    if (Alias && Target &&
        (randTraits(Alias) || randTraits(Target) ||
         contentsOf(Alias) != contentsOf(Target)))
      deferError(Alias->getLocation(),
                 "the alias '" + Alias->getName() +
                     "' would not read the stored form of '" +
                     Target->getName() + "'");
  }
}

void regvault::finishModule(CodeGenModule &CGM) {
  if (Layouts::current())
    checkAliases(CGM);
  for (const auto &[Location, Message] : std::exchange(DeferredErrors, {}))
    reportError(CGM.getContext(), Location, Message);
  SmallVector<StringRef, 5> Protections = protectionsOf(CGM);
  if (Protections.empty())
    return;
  llvm::Module &Module = CGM.getModule();
  std::vector<std::string> Entries = {
      "version=" + std::to_string(REGVAULT_MARKER_VERSION),
      "source=" + Module.getSourceFileName()};
  for (StringRef Name : Protections) {
    Module.addModuleFlag(llvm::Module::Max, Name, 1);
    Entries.push_back("protection=" + Name.str());
  }
  // Kernels and firmware apply their slot tables themselves.
  if (CGM.getTriple().isOSLinux() && !CGM.getLangOpts().Freestanding &&
      CGM.getHeaderSearchOpts().UseStandardSystemIncludes)
    Module.addModuleFlag(llvm::Module::Max, llvm::regvault::HostedFlag, 1);
  llvm::append_range(Entries, listDeclarations(CGM));
  emitMarker(CGM, Entries);
  Layouts::current().reset();
}

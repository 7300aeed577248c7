// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RegVault.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Driver.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"

using namespace clang;
using namespace clang::driver;
using namespace llvm::opt;

static constexpr SanitizerMask AllKinds =
    SanitizerKind::RegVault | SanitizerKind::RegVaultFnptrAddress;

SanitizerMask regvault::supportedKinds(const llvm::Triple &Target) {
  bool HasExtension = Target.getArch() == llvm::Triple::riscv64 ||
                      Target.getArch() == llvm::Triple::aarch64;
  return HasExtension && Target.isOSBinFormatELF() &&
                 Target.getEnvironment() != llvm::Triple::GNUILP32
             ? AllKinds
             : SanitizerMask();
}

/// SanitizerArgs keeps its answer private, and target features are chosen
/// where there is no tool chain to ask.
static SanitizerMask requestedKinds(const llvm::Triple &Target,
                                    const ArgList &Args) {
  SanitizerMask Kinds;
  for (const Arg *A :
       Args.filtered(options::OPT_fsanitize_EQ, options::OPT_fno_sanitize_EQ))
    for (const char *Value : A->getValues()) {
      SanitizerMask Named =
          expandSanitizerGroups(parseSanitizerValue(Value, true));
      Kinds = A->getOption().matches(options::OPT_fsanitize_EQ)
                  ? Kinds | Named
                  : Kinds & ~Named;
      if (Named & AllKinds)
        A->claim();
    }
  return Kinds & regvault::supportedKinds(Target);
}

static std::string conflictingOption(const ArgList &Args, SanitizerMask Kinds) {
  // These tag or move the addresses that serve as tweaks.
  SanitizerMask Conflicts = SanitizerKind::HWAddress |
                            SanitizerKind::KernelHWAddress |
                            SanitizerKind::MemTag;
  // This keeps a return address in clear.
  if (Kinds & SanitizerKind::RegVaultReturn)
    Conflicts |= SanitizerKind::ShadowCallStack;
  SmallVector<StringRef> Names;
  serializeSanitizerSet({Kinds & Conflicts}, Names);
  if (!Names.empty())
    return "-fsanitize=" + Names.front().str();

  auto IsOneOf = [](const Arg *A, std::initializer_list<StringRef> Words) {
    return A && llvm::any_of(Words, [&](StringRef Word) {
             return StringRef(A->getValue()).contains(Word);
           });
  };
  if (Kinds & SanitizerKind::RegVaultReturn) {
    if (const Arg *A =
            Args.getLastArgNoClaim(options::OPT_mbranch_protection_EQ,
                                   options::OPT_msign_return_address_EQ);
        IsOneOf(A, {"pac-ret", "standard", "all", "non-leaf"}))
      return A->getAsString(Args);
    if (const Arg *A = Args.getLastArgNoClaim(options::OPT_fcf_protection_EQ);
        IsOneOf(A, {"return", "full"}))
      return A->getAsString(Args);
  }
  // These copy variables, or sign pointers, behind Clang's usual paths.
  for (auto [On, Off] :
       {std::pair(options::OPT_fblocks, options::OPT_fno_blocks),
        std::pair(options::OPT_fopenmp, options::OPT_fno_openmp),
        std::pair(options::OPT_fopenmp_EQ, options::OPT_fno_openmp),
        std::pair(options::OPT_fptrauth_calls, options::OPT_fno_ptrauth_calls),
        std::pair(options::OPT_fptrauth_returns,
                  options::OPT_fno_ptrauth_returns)})
    if (const Arg *A = Args.getLastArgNoClaim(On, Off);
        A && A->getOption().matches(On))
      return A->getAsString(Args);
  return "";
}

SanitizerMask regvault::completeKinds(const ToolChain &TC, const ArgList &Args,
                                      SanitizerMask Kinds, bool Diagnose) {
  if (Kinds & SanitizerKind::RegVaultFnptrAddress)
    Kinds |= SanitizerKind::RegVaultFnptr;
  if (Diagnose && Kinds & AllKinds)
    if (std::string Option = conflictingOption(Args, Kinds); !Option.empty())
      TC.getDriver().Diag(diag::err_drv_argument_not_allowed_with)
          << "-fsanitize=regvault" << Option;
  return Kinds;
}

void regvault::checkLanguage(const ToolChain &TC, SanitizerMask Kinds,
                             types::ID Input) {
  if (!(Kinds & AllKinds) || !(types::isCXX(Input) || types::isObjC(Input)))
    return;
  DiagnosticsEngine &Diagnostics = TC.getDriver().getDiags();
  Diagnostics.Report(Diagnostics.getCustomDiagID(
      DiagnosticsEngine::Error, "-fsanitize=regvault supports only C, not %0"))
      << types::getTypeName(Input);
}

void regvault::addTargetFeature(const llvm::Triple &Target, const ArgList &Args,
                                std::vector<StringRef> &Features) {
  if (requestedKinds(Target, Args))
    Features.push_back(Target.isRISCV() ? "+xregvault" : "+regvault");
}

void regvault::addRuntime(const ToolChain &TC, const ArgList &Args,
                          ArgStringList &LinkerArgs) {
  if (!requestedKinds(TC.getTriple(), Args) ||
      Args.hasArg(options::OPT_nostdlib, options::OPT_nodefaultlibs,
                  options::OPT_r))
    return;
  LinkerArgs.push_back("--whole-archive");
  LinkerArgs.push_back(TC.getCompilerRTArgString(
      Args, Args.hasArg(options::OPT_shared) ? "regvault_shared" : "regvault"));
  LinkerArgs.push_back("--no-whole-archive");
}

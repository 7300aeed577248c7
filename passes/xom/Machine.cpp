// SPDX-License-Identifier: MIT
//
// Turns --arch and --features into LLVM's terms.

#include "Machine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace xom;

namespace {
struct KnownFeature {
  xom_arch Arch;
  xom_feature Mask;
  StringRef Name;
};
} // namespace

#define KNOWN_FEATURE(arch, name, bit, llvm_name)                              \
  {XOM_ARCH_##arch, XOM_##arch##_##name, llvm_name},
static const KnownFeature KnownFeatures[] = {XOM_FEATURES(KNOWN_FEATURE)};

static Expected<Machine> baseline(StringRef ArchName) {
  // The reserved registers are those that register clearing keeps. AArch64's
  // x29 is reserved as the frame pointer.
  switch (Triple(ArchName).getArch()) {
  case Triple::x86_64:
    // Vectors are built from immediates with pinsrq.
    return Machine{XOM_ARCH_X86_64,
                   Triple("x86_64-unknown-linux-gnu"),
                   "x86-64",
                   "znver3",
                   "",
                   {"+sse4.1"}};
  case Triple::aarch64:
    return Machine{XOM_ARCH_AARCH64,
                   Triple("aarch64-unknown-linux-gnu"),
                   "generic",
                   "generic",
                   "",
                   {"+neon", "+reserve-lr-for-ra"}};
  case Triple::riscv64:
    return Machine{XOM_ARCH_RISCV64,
                   Triple("riscv64-unknown-linux-gnu"),
                   "generic-rv64",
                   "generic-rv64",
                   "lp64d",
                   {"+m", "+a", "+f", "+d", "+c", "+unaligned-scalar-mem",
                    "-relax", "+reserve-x1", "+reserve-x8"}};
  default:
    return createStringError("unknown architecture '" + ArchName +
                             "': use x86_64, aarch64 or riscv64");
  }
}

Expected<Machine> Machine::get(StringRef ArchName,
                               ArrayRef<std::string> FeatureNames) {
  Expected<Machine> M = baseline(ArchName);
  if (!M)
    return M;
  SmallVector<StringRef> Names;
  for (const KnownFeature &Known : KnownFeatures)
    if (Known.Arch == M->Arch)
      Names.push_back(Known.Name);

  for (StringRef Given : FeatureNames) {
    std::string Name = Given.trim().lower();
    if (!is_contained(Names, Name))
      return createStringError("unknown feature '" + Given + "': " + ArchName +
                               " has " + join(Names, ", "));
    M->Features.push_back("+" + Name);
    // Constants and wipes use all three, as every CPU since Skylake allows.
    if (StringRef(Name).starts_with("avx512")) {
      append_values(M->Features, "+avx512vl", "+avx512bw", "+avx512dq");
      M->TuneCPU = "znver4";
    }
  }

  std::unique_ptr<TargetMachine> TM = M->createTargetMachine();
  for (const KnownFeature &Known : KnownFeatures)
    if (Known.Arch == M->Arch &&
        TM->getMCSubtargetInfo()->checkFeatures(("+" + Known.Name).str()))
      M->FeatureMask |= Known.Mask;
  return M;
}

std::unique_ptr<TargetMachine> Machine::createTargetMachine() const {
  std::string Unused;
  TargetOptions Options;
  Options.MCOptions.ABIName = ABI;
  Options.MCOptions.AsmVerbose = true;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(Triple, Unused)
          ->createTargetMachine(Triple, CPU, join(Features, ","), Options,
                                Reloc::PIC_));
}

void xom::initializeLLVM() {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  InitializeAllDisassemblers();

  const char *Options[] = {
      "xomgen",
      // These would turn a choice between values into a branch.
      "-x86-cmov-converter=false", "-disable-cgp-select2branch",
      "-disable-select-optimize",
      // These would put constants in memory.
      "-riscv-disable-using-constant-pool-for-large-ints",
      "-aarch64-enable-promote-const=false",
      // These would spend the page on copies of loops and of the final wipe.
      "-unroll-runtime=false", "-unroll-allow-partial=false",
      "-unroll-allow-peeling=false", "-tail-dup-placement=false",
      "-disable-tail-duplicate", "-disable-early-taildup",
      // A deeper search for registers takes minutes to fail.
      "-lcr-max-depth=2",
      // This would move a cold stub to another section.
      "-profile-guided-section-prefix=false",
      // Every exit must restore, and so wipe, the callee-saved registers.
      "-enable-shrink-wrap=false"};
  cl::ParseCommandLineOptions(std::size(Options), Options);
}

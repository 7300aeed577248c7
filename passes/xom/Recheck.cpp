// SPDX-License-Identifier: MIT
//
// The passes see neither inside inline assembly nor the stale bytes of a
// register. The verifier does, so no stub is written until it agrees.

#include "Diagnostics.h"
#include "Stub.h"
#include "verify/Secrets.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace xom;

/// The line of the code at `At`, or of the last before it that has one.
static SmallVector<SourcePosition> positionsAt(DWARFContext &Lines,
                                               object::SectionedAddress At) {
  using Specifier = DILineInfoSpecifier;
  SmallVector<SourcePosition> Positions;
  do {
    DIInliningInfo Frames = Lines.getInliningInfoForAddress(
        At, Specifier(Specifier::FileLineInfoKind::RelativeFilePath));
    if (!Frames.getNumberOfFrames() || !Frames.getFrame(0).Line)
      continue;
    for (unsigned I = 0; I < Frames.getNumberOfFrames(); ++I) {
      const DILineInfo &Frame = Frames.getFrame(I);
      Positions.push_back({Frame.FileName, Frame.Line, Frame.Column});
    }
  } while (Positions.empty() && At.Address--);
  return Positions;
}

Error xom::recheck(const Stub &S, const Machine &Target, const Function &F,
                   const object::ObjectFile &Compiled) {
  std::vector<uint8_t> Bytes = layOutTemplate(S, Target);
  verify::Template Template = cantFail(verify::Template::read(Bytes));
  std::unique_ptr<verify::Architecture> Arch =
      verify::Architecture::create(Template.Header);
  verify::Program Code(Template, *Arch);
  verify::followSecrets(Code);
  if (Code.passed())
    return Error::success();

  std::unique_ptr<DWARFContext> Lines = DWARFContext::create(Compiled);
  uint64_t Text = find_if(Compiled.sections(), [](object::SectionRef Section) {
                    return Section.isText();
                  })->getIndex();
  Error Errors = Error::success();
  for (const auto &[Where, What] : Code.findings()) {
    auto [Offset, Rule] = Where;
    std::string Message = "in the machine code, " + What;
    for (const verify::Step &Step : Code.Steps)
      if (Step.Insn.Offset == Offset)
        Message += ": " + Arch->print(Step.Insn);
    Message += " [" + Rule.str() + "]";
    SmallVector<SourcePosition> Positions = positionsAt(*Lines, {Offset, Text});
    append(Errors, Positions.empty() ? errorAt(F, Message)
                                     : errorAt(Positions, Message));
  }
  return Errors;
}

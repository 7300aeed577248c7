// SPDX-License-Identifier: MIT
//
// Finds the source line of an instruction.

#include "Diagnostics.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace {
struct SourceError : ErrorInfo<SourceError> {
  static inline char ID;
  std::string Text;

  explicit SourceError(const Twine &Text) : Text(Text.str()) {}
  void log(raw_ostream &OS) const override { OS << Text; }
  std::error_code convertToErrorCode() const override {
    return inconvertibleErrorCode();
  }
};
} // namespace

Error xom::errorAt(ArrayRef<SourcePosition> Positions, const Twine &Message) {
  auto Spell = [](const SourcePosition &At) {
    return (At.File + ":" + Twine(At.Line) + ":" + Twine(At.Column)).str();
  };
  std::string Text = Spell(Positions.front()) + ": error: " + Message.str();
  for (const SourcePosition &Caller : Positions.drop_front())
    Text += "\n" + Spell(Caller) + ": note: inlined from here";
  return make_error<SourceError>(Text);
}

static Error errorWithCallers(const DILocation *Where, const Twine &Message) {
  SmallVector<xom::SourcePosition> Positions;
  for (; Where; Where = Where->getInlinedAt())
    Positions.push_back(
        {Where->getFilename().str(), Where->getLine(), Where->getColumn()});
  return xom::errorAt(Positions, Message);
}

/// Merged and compiler-made instructions have no line, so take a neighbour's.
template <typename Node>
static Error errorNear(const Node &N, const Function &F, const Twine &Message) {
  auto HasLine = [](const Node *Near) {
    return Near->getDebugLoc() && Near->getDebugLoc().getLine();
  };
  for (const Node *Near = &N; Near; Near = Near->getPrevNode())
    if (HasLine(Near))
      return errorWithCallers(Near->getDebugLoc(), Message);
  for (const Node *Near = &N; Near; Near = Near->getNextNode())
    if (HasLine(Near))
      return errorWithCallers(Near->getDebugLoc(), Message);
  return xom::errorAt(F, Message);
}

Error xom::errorAt(const Function &F, const Twine &Message) {
  const DISubprogram *Source = F.getSubprogram();
  if (!Source)
    return createStringError(F.getName() + ": " + Message);
  return make_error<SourceError>(Source->getFilename() + ":" +
                                 Twine(Source->getLine()) +
                                 ": error: " + Message);
}

Error xom::errorAt(const Instruction &I, const Twine &Message) {
  return errorNear(I, *I.getFunction(), Message);
}

Error xom::errorAt(const MachineInstr &MI, const Twine &Message) {
  return errorNear(MI, MI.getMF()->getFunction(), Message);
}

void xom::report(Error Errors) {
  constexpr unsigned MaxReported = 10;
  StringSet<> Seen;
  handleAllErrors(std::move(Errors), [&](const ErrorInfoBase &E) {
    if (Seen.insert(E.message()).second && Seen.size() <= MaxReported)
      errs() << (E.isA<SourceError>() ? "" : "xomgen: error: ") << E.message()
             << "\n";
  });
  if (Seen.size() > MaxReported)
    errs() << "xomgen: and " << Seen.size() - MaxReported << " more\n";
}

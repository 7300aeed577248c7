// SPDX-License-Identifier: MIT
//
// Errors that point at the stub's source, in the form that compilers use.

#ifndef XOM_DIAGNOSTICS_H
#define XOM_DIAGNOSTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class Instruction;
class MachineInstr;
} // namespace llvm

namespace xom {

struct SourcePosition {
  std::string File;
  unsigned Line, Column;
};

/// After the first position come the calls that it was inlined through.
llvm::Error errorAt(llvm::ArrayRef<SourcePosition> Positions,
                    const llvm::Twine &Message);
llvm::Error errorAt(const llvm::Function &F, const llvm::Twine &Message);
llvm::Error errorAt(const llvm::Instruction &I, const llvm::Twine &Message);
llvm::Error errorAt(const llvm::MachineInstr &MI, const llvm::Twine &Message);

/// Adds `New` to the errors in `All`.
inline void append(llvm::Error &All, llvm::Error New) {
  All = joinErrors(std::move(All), std::move(New));
}

/// Prints each distinct error once.
void report(llvm::Error Errors);

} // namespace xom

#endif

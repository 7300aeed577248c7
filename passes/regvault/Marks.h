// SPDX-License-Identifier: MIT
//
// What Clang tells the passes. Marks are lowered before any optimisation, so
// the optimiser only ever sees what memory really holds.

#ifndef LLVM_REGVAULT_MARKS_H
#define LLVM_REGVAULT_MARKS_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/RegVault/Layout.h"

namespace llvm::regvault {

/// What a mark or a static object holds, and how to name it in an error.
struct Subject {
  Layout Contents;
  StringRef Name;
  /// An encoded clang::SourceLocation.
  uint64_t Location;

  MDNode *encode() const;
  static Subject decode(const MDNode *Node);
  void reportError(const Twine &Problem) const;
};

/// `ptr @llvm.regvault.mark(ptr address, metadata subject)` returns its
/// address, and says that accesses through the result are protected.
///
/// The address of __rand__ data may not escape. That of a function pointer
/// may, since every `fn *` is marked again where it is used.
Value *emitMark(IRBuilderBase &B, Value *Address, const Subject &Marked);
bool isMark(const Value *V);
Subject subjectOf(const CallInst &Mark);

/// What to do to the protected values in memory that was just written as bytes.
enum class Fixup : uint8_t {
  Rekey,    ///< They were encrypted for another address.
  Seal,     ///< They are in clear.
  SealZero, ///< They are zero, which is already right for function pointers.
  Unseal    ///< They were encrypted for another address, and should be clear.
};

/// The operands of `llvm.regvault.fixup`. Bytes covers an array of Element; if
/// it is constant, the last element may be partial.
struct FixupRequest {
  Fixup Action;
  Value *Address;
  Align Alignment;
  Value *OldAddress;
  Value *Bytes;
  Layout Element;

  void emit(IRBuilderBase &B) const;
  static FixupRequest decode(const CallInst &Call);
};

inline constexpr StringLiteral MarkName = "llvm.regvault.mark";
inline constexpr StringLiteral FixupName = "llvm.regvault.fixup";

/// The calls in F to the named operation.
SmallVector<CallInst *> callsTo(StringRef Name, Function &F);

/// Metadata that gives a global's Subject. Its initialiser is as C lays it out.
inline constexpr StringLiteral StaticObjectMetadata = "regvault.object";
/// A module flag: the program needs the runtime to apply its slot table.
inline constexpr StringLiteral HostedFlag = "regvault-hosted";

} // namespace llvm::regvault

#endif

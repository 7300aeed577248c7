// SPDX-License-Identifier: MIT
//
// Maps a range of bytes, as C sees them, to the scalars that store them.

#ifndef LLVM_REGVAULT_LAYOUTWALK_H
#define LLVM_REGVAULT_LAYOUTWALK_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/RegVault/Layout.h"

namespace llvm::regvault {

/// A byte offset: a constant, plus subscripts times their element sizes.
struct Offset {
  struct Subscript {
    /// Tracked, since it may be a protected load that is about to be replaced.
    WeakTrackingVH Index;
    uint64_t Scale;
  };

  int64_t Constant = 0;
  SmallVector<Subscript, 2> Subscripts = {};

  Offset operator+(int64_t Bytes) const {
    return {Constant + Bytes, Subscripts};
  }
  /// Base plus this offset, in a form that keeps the subscripts visible.
  Value *applyTo(IRBuilderBase &B, Value *Base) const;
  Align alignmentFrom(Align Base) const;
};

/// The part of a range that lies in one scalar.
struct Piece {
  Layout Scalar;
  Offset Stored;  ///< Of the scalar's words, in the object.
  Offset InRange; ///< Of the piece, in the range.
  unsigned Start; ///< Of the piece, in the scalar.
  unsigned Length;

  bool isWhole() const { return Length == Scalar.size(); }
};

/// Calls Visit for each piece, with the builder inside a loop where an array
/// needs one. The walks fail on an offset that is not a subscript of an array.
struct LayoutWalk {
  IRBuilderBase &B;
  function_ref<void(const Piece &)> Visit;
  /// Runs of more elements than this become loops.
  uint64_t UnrollLimit = 1;
  /// If set and true at run time, loops run from the last element to the first.
  Value *Backwards = nullptr;

  bool walk(Layout Object, const Offset &Start, uint64_t Length);
  /// A Length that is not constant must cover whole elements of one array.
  bool walk(Layout Object, const Offset &Start, Value *Length);
  void walkElements(Layout Element, Value *Count);

private:
  struct Position {
    Layout Node;
    Offset Start;
    Offset Stored = {};
    Offset InRange = {};
  };

  static Position enterElement(const Position &Array);
  static std::optional<Position> enterMember(const Position &Record);
  bool walkFrom(const Position &At, uint64_t Length);
  bool walkRecord(const Position &At, uint64_t Length);
  bool walkArray(const Position &At, uint64_t Length);
  void walkRun(const Position &First, Value *Count);
};

} // namespace llvm::regvault

#endif

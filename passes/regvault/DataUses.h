// SPDX-License-Identifier: MIT
//
// Follows the marked address of a __rand__ value to all that is done with it.

#ifndef LLVM_REGVAULT_DATAUSES_H
#define LLVM_REGVAULT_DATAUSES_H

#include "llvm/RegVault/LayoutWalk.h"

namespace llvm::regvault {

/// memcpy, memmove or memset, as an intrinsic or as a library call.
struct BlockOperation {
  CallInst *Call;
  bool IsSet;
  bool MayOverlap;
  /// The destination's size in a fortified call, or null.
  Value *Limit;

  static std::optional<BlockOperation> match(User *U);
  Value *length() const { return Call->getArgOperand(2); }
};

struct DataUses {
  struct Access {
    Use *Address;
    Offset Start;
  };

  explicit DataUses(CallInst &Mark);

  SmallVector<Access> Scalars;
  SmallVector<Access> Blocks;
  SmallVector<Access> SizeQueries;
  /// Marks on a function pointer that is itself __rand__.
  SmallVector<CallInst *> InnerMarks;
  /// Uses that would hand the address to code that does not decrypt.
  SmallVector<Use *> Escapes;
  bool IsOutOfBounds = false;

private:
  void classify(Use &U, const Offset &Start, SmallVectorImpl<Access> &Derived);
  void checkBounds(const Offset &Start, uint64_t Length);

  CallInst &Mark;
  uint64_t Size;
};

/// The marks of __rand__ values in F.
SmallVector<CallInst *> dataMarks(Function &F);

/// Inlines always_inline functions and promotes pointer variables, as far as
/// that brings marked addresses together with their accesses.
void exposeDataUses(Function &F);

} // namespace llvm::regvault

#endif

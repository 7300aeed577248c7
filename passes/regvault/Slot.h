// SPDX-License-Identifier: MIT
//
// The stored forms: how one protected scalar becomes words in memory. The same
// forms are applied at start-up by regvault_apply_slot() in slots.h.

#ifndef LLVM_REGVAULT_SLOT_H
#define LLVM_REGVAULT_SLOT_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/RegVault/Layout.h"

namespace llvm::regvault {

// Function pointers keep NULL as zero. These two hide that test until code
// generation, so that they fold as a pair:
//   i64 @llvm.regvault.encode(ptr function, i64 tweak)
//   ptr @llvm.regvault.decode(i64 stored, i64 tweak)
inline constexpr StringLiteral EncodeName = "llvm.regvault.encode";
inline constexpr StringLiteral DecodeName = "llvm.regvault.decode";

/// Whether V calls one of those two, or the cipher. Operand 1 is the tweak.
bool isOperation(const Value *V);

/// One protected scalar in memory. Plain values are zero-extended i64s, or
/// pointers for function pointers.
class Slot {
public:
  Slot(IRBuilderBase &B, Layout Scalar, Value *Address,
       Align Alignment = Align(WordSize), bool IsVolatile = false)
      : B(B), Scalar(Scalar), Address(Address), Alignment(Alignment),
        IsVolatile(IsVolatile) {}

  Value *load() const;
  void store(Value *Plain) const;
  /// Makes words that were copied from OldAddress valid here. Nothing is
  /// checked: an uninitialised value may be copied, and stays invalid.
  void rekey(Value *OldAddress) const;

  /// For forms of one word: that word from the plain value, and back.
  Value *encrypt(Value *Plain) const;
  Value *decrypt(Value *Word) const;

  /// Replaces a load, store or atomic operation on the whole of a one-word
  /// slot, keeping its ordering.
  void rewriteAccess(Instruction &Access) const;

  Value *loadWord(unsigned Index) const;
  void storeWord(unsigned Index, Value *Word) const;

private:
  bool isFunction() const { return Scalar.form() == REGVAULT_FORM_FUNCTION; }
  bool isSplit() const { return Scalar.form() == REGVAULT_FORM_SPLIT; }
  unsigned lastByteOfFirstWord() const {
    return isSplit() ? 3 : Scalar.size() - 1;
  }
  Value *tweak() const;
  void rewriteUpdate(AtomicRMWInst &Update) const;

  IRBuilderBase &B;
  Layout Scalar;
  Value *Address;
  Align Alignment;
  bool IsVolatile;
};

/// Reinterprets a scalar's bits as another type, zero-extending or truncating.
Value *convertBits(IRBuilderBase &B, Value *V, Type *To);

/// The type that a load, store or atomic operation reads or writes through U,
/// or null if U is not the address of one.
Type *accessedType(const Use &U);

/// Whether an address, as an integer, is used for nothing but the tweaks of
/// function pointers, and with OfData those of __rand__ values too.
bool isOnlyTweak(const Value &Integer, bool OfData);

} // namespace llvm::regvault

#endif

// SPDX-License-Identifier: MIT
//
// Where the protected values of a type are, and how each is stored. Clang
// builds layouts from C types; as metadata they outlive those types.
//
// A node has two sizes. Size is what C believes and does arithmetic with;
// StoredSize is what the ciphertext takes. They differ inside __rand__ values.

#ifndef LLVM_REGVAULT_LAYOUT_H
#define LLVM_REGVAULT_LAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Metadata.h"
#include "llvm/RegVault/slots.h"

namespace llvm::regvault {

inline constexpr uint64_t WordSize = 8;

/// The bytes that one scalar takes in the given form.
constexpr uint64_t storedSizeOf(regvault_form Form) {
  return Form == REGVAULT_FORM_SPLIT ? 2 * WordSize : WordSize;
}

/// A null layout describes a type with nothing protected in it.
class Layout {
public:
  enum Kind : uint8_t { Scalar, Record, Array };
  struct Member;

  explicit Layout(Metadata *Node = nullptr)
      : Node(cast_or_null<MDNode>(Node)) {}

  static Layout scalar(LLVMContext &Context, regvault_form Form, uint64_t Size,
                       bool Bound, uint16_t Discriminator);
  /// Members with a null layout are left out.
  static Layout record(uint64_t Size, uint64_t StoredSize,
                       ArrayRef<Member> Members);
  /// An array of arrays becomes one array.
  static Layout array(Layout Element, uint64_t Count);

  explicit operator bool() const { return Node; }
  bool operator==(Layout Other) const { return Node == Other.Node; }
  MDNode *node() const { return Node; }

  Kind kind() const { return static_cast<Kind>(number(KindOperand)); }
  uint64_t size() const { return number(SizeOperand); }
  uint64_t storedSize() const { return number(StoredSizeOperand); }
  /// Whether some value is __rand__, rather than a function pointer.
  bool holdsData() const { return number(DataOperand); }
  /// Whether some value's tweak includes its address.
  bool isBound() const { return number(BoundOperand); }

  regvault_form form() const {
    return static_cast<regvault_form>(number(FirstDetail));
  }
  uint16_t discriminator() const { return number(FirstDetail + 1); }

  SmallVector<Member, 4> members() const;

  Layout element() const { return Layout(Node->getOperand(FirstDetail)); }
  uint64_t count() const { return size() / element().size(); }

  /// The values that lie wholly within the first StoredBytes bytes.
  Layout prefix(uint64_t StoredBytes) const;
  /// The scalar that is stored at exactly this offset, if there is one.
  Layout scalarStoredAt(uint64_t StoredOffset) const;
  /// Whether the words of some scalar lie in this range of stored bytes.
  bool overlaps(uint64_t StoredOffset, uint64_t Length) const;

private:
  enum Operand : uint8_t {
    KindOperand,
    SizeOperand,
    StoredSizeOperand,
    DataOperand,
    BoundOperand,
    FirstDetail
  };

  uint64_t number(unsigned Index) const;

  MDNode *Node;
};

struct Layout::Member {
  uint64_t Offset;
  uint64_t StoredOffset;
  Layout Contents;
};

} // namespace llvm::regvault

#endif

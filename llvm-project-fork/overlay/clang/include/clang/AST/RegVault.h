// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How RegVault stores each declaration. This is ABI: it depends on nothing but
// the declaration, the flags, and the ignorelist's type: and global: lines.

#ifndef LLVM_CLANG_AST_REGVAULT_H
#define LLVM_CLANG_AST_REGVAULT_H

#include "clang/AST/CharUnits.h"
#include "clang/AST/TypeBase.h"
#include "llvm/RegVault/slots.h"

namespace clang {
class ASTContext;
class Decl;
class DeclaratorDecl;
class FieldDecl;
class RecordDecl;
} // namespace clang

namespace clang::regvault {

enum Trait : uint16_t {
  // From attributes.
  Rand = 1 << 0,
  Unchecked = 1 << 1,
  Movable = 1 << 2,
  Plain = 1 << 3,
  Sensitive = 1 << 4,
  // What a record holds at any depth, noted when it is completed.
  HoldsData = 1 << 5,
  HoldsFunction = 1 << 6,
  HoldsBound = 1 << 7,
  /// Which slots exist depends on a union's member or an array's length.
  HoldsVarying = 1 << 8,
  HoldsBoundInUnion = 1 << 9,

  RandTraits = Rand | Unchecked | Movable,
  HoldsSlots = HoldsData | HoldsFunction,
};

void addTraits(Decl *D, unsigned Traits);
unsigned traitsOf(const Decl *D);

/// The RandTraits of a field or static variable, from it or from its typedef.
unsigned randTraits(const DeclaratorDecl *D);
/// The form of a __rand__ scalar of this size.
regvault_form dataForm(unsigned RandTraits, CharUnits Size);
/// Calls Visit for each direct part of a __rand__ value: with the part's type,
/// name, offset, and how many there are. Returns false for a scalar.
bool forEachPart(
    const ASTContext &Context, QualType Type,
    llvm::function_ref<void(QualType, StringRef, CharUnits, uint64_t)> Visit);
/// The bytes that a field takes: more than its type's, if it is __rand__.
CharUnits storedSize(const FieldDecl *Field);

/// Whether Type is a function pointer, or an array of them.
bool isFunctionPointers(QualType Type);
/// Why function pointers of this type, or in this declaration, are stored in
/// clear. Empty if they are encrypted. The words are those of marker.h.
StringRef exemption(const ASTContext &Context, QualType Type);
StringRef exemption(const DeclaratorDecl *D);

/// The Holds traits of an object of this type, or of this declaration.
unsigned contentsOf(const ASTContext &Context, QualType Type);
unsigned contentsOf(const DeclaratorDecl *D);

/// The record that names Field: anonymous members belong to their parent.
const RecordDecl *ownerOf(const FieldDecl *Field);
/// "tag.field", or a variable's name.
std::string slotName(const DeclaratorDecl *D);

void reportError(const ASTContext &Context, SourceLocation Location,
                 const Twine &Message);

} // namespace clang::regvault

#endif

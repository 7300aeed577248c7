// SPDX-License-Identifier: MIT
//
// The steps that turn Clang's marks into cipher operations. Pipeline.cpp gives
// their order.

#ifndef LLVM_REGVAULT_LOWERING_H
#define LLVM_REGVAULT_LOWERING_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace llvm::regvault {

/// Encrypts and decrypts every access to a __rand__ value.
void lowerData(Function &F);
/// Does the same for function pointers. Run it after lowerData.
void lowerFunctionPointers(Function &F);
/// Expands the fix-ups that follow typed copies and fills.
void lowerFixups(Function &F);

/// Gives static objects their stored layout, and keeps the optimiser from
/// trusting or splitting their initialisers.
void prepareStaticObjects(Module &M);
/// Makes the prepared objects that are never written constant.
bool inferConstantObjects(Module &M);
/// Lets the prepared objects be deleted if nothing uses them.
bool releaseStaticObjects(Module &M);
/// Emits the slot table for the prepared objects that remain.
void emitSlotTables(Module &M);

/// Metadata with the Subject of a prepared object.
inline constexpr StringLiteral PreparedObjectMetadata = "regvault.prepared";
/// Metadata with the Subject of a prepared object that never changes once its
/// slots have been applied.
inline constexpr StringLiteral ConstantObjectMetadata = "regvault.constant";

/// Cancels encryptions against decryptions, and reads constant objects.
bool foldCiphers(Function &F);

} // namespace llvm::regvault

#endif

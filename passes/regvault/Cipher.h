// SPDX-License-Identifier: MIT
//
// The two cipher instructions, as IR:
//
//   i64 @llvm.regvault.encrypt(i64 value, i64 tweak, i32 key, i32 start, i32
//   end) i64 @llvm.regvault.decrypt(i64 value, i64 tweak, i32 key, i32 start,
//   i32 end)
//
// The packaged libraries fix the set of intrinsic IDs, so these have none and
// are known by name. The backends select them where they lower calls.

#ifndef LLVM_REGVAULT_CIPHER_H
#define LLVM_REGVAULT_CIPHER_H

#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace llvm::regvault {

enum class Direction : uint8_t { Encrypt, Decrypt };

struct CipherOperation {
  Direction Dir;
  unsigned Key;
  /// The first and last byte that carry data.
  unsigned Start = 0;
  unsigned End = 7;

  /// A checked decryption may trap, so it must not be speculated.
  bool isChecked() const {
    return Dir == Direction::Decrypt && (Start != 0 || End != 7);
  }
};

/// What V does, if it is a cipher call. Its operand 0 is the value, and
/// operand 1 the tweak.
std::optional<CipherOperation> matchCipher(const Value *V);

Value *emitCipher(IRBuilderBase &B, CipherOperation Operation, Value *Input,
                  Value *Tweak);

/// Declares a function of ours that reads and writes no memory.
Function *declarePureOperation(Module &M, StringRef Name, FunctionType *Type);

/// Whether V calls the operation of ours that has this name.
bool isCallTo(StringRef Name, const Value *V);

} // namespace llvm::regvault

#endif

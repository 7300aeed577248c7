// SPDX-License-Identifier: MIT
//
// Reduces machine code to what the audit needs to know of each instruction:
// the general registers it reads and writes, and where control goes next.

#ifndef REGVAULT_AUDIT_DECODER_H
#define REGVAULT_AUDIT_DECODER_H

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <vector>

namespace regvault::audit {

/// One bit for each general register, by its number. Never the zero register.
using RegisterSet = uint32_t;

struct Insn {
  enum Kind {
    Compute,
    Load,
    Store,
    Encrypt,
    Decrypt,
    Call,
    Return,
    Branch, ///< goes to Target or falls through
    Jump,
    Trap,
  };

  uint64_t Address = 0;
  Kind What = Compute;
  RegisterSet Reads = 0; ///< of a cipher instruction, only the data
  RegisterSet Writes = 0;
  std::optional<uint64_t> Target;

  unsigned Key = 0;
  bool WholeWord = false;
  RegisterSet Tweak = 0;
};

struct SpecialRegisters {
  RegisterSet ReturnAddress;
  RegisterSet StackPointer;
};

class Decoder {
public:
  static llvm::Expected<std::unique_ptr<Decoder>>
  create(const llvm::object::ELFObjectFileBase &Object);
  virtual ~Decoder() = default;

  virtual SpecialRegisters specialRegisters() const = 0;

  /// Instructions that LLVM does not know are left out.
  virtual std::vector<Insn> decode(llvm::ArrayRef<uint8_t> Code,
                                   uint64_t Address) const = 0;
};

} // namespace regvault::audit

#endif

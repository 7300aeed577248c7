// SPDX-License-Identifier: MIT
//
// What the verifier knows of an instruction, on any architecture: the bytes of
// each register that it reads and writes, and where control goes next.

#ifndef XOM_VERIFY_EFFECT_H
#define XOM_VERIFY_EFFECT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <optional>

namespace xom::verify {

/// A register, with all its narrower names. Each file is in encoding order.
enum Slot : unsigned {
  FirstGeneral = 0,
  FirstVector = 32,
  FirstOther = 64, ///< x86's masks, RISC-V's floats
  Flags = 96,
  SlotCount,
};

/// One bit for each byte of a register; for Flags, for each group of flags.
using Bytes = uint64_t;
constexpr Bytes AllBytes = ~Bytes(0);
inline Bytes lowBytes(uint64_t Count) {
  return llvm::maskTrailingOnes<Bytes>(std::min<uint64_t>(Count, 64));
}

/// In Flags: says that an instruction has saturated. A stub cannot clear it.
constexpr Bytes Saturated = Bytes(1) << 63;

struct Access {
  unsigned Slot;
  Bytes Mask;
  /// If not 0, only the RISC-V vector elements in use are meant, whose number
  /// is not known. Each has this many bytes.
  unsigned ElementSize = 0;
};
using Accesses = llvm::SmallVector<Access, 4>;

/// RISC-V's vtype and vl. A size of 0 is one that is not known.
struct VectorShape {
  unsigned RegisterSize = 0;
  unsigned ElementSize = 0;
  unsigned Capacity = 0; ///< elements in a register group
  std::optional<unsigned> Length;
};

/// A general register that is a constant, or the first stack pointer plus one.
struct Value {
  bool FromStack;
  int64_t Offset;

  bool operator==(const Value &Other) const {
    return FromStack == Other.FromStack && Offset == Other.Offset;
  }
};

struct Effect {
  enum Flow { Next, Branch, Jump, Return, Trap, Call, IndirectJump };

  Flow Control = Next;
  bool Loads = false;
  bool Stores = false;
  bool UsesOwnAddress = false; ///< or an absolute one
  bool VariableTime = false;
  /// Each byte of a register result depends on that byte of the inputs alone.
  bool Bytewise = false;
  bool Unknown = false; ///< it does something that is not described here

  Accesses Inputs;
  Accesses Addresses; ///< also masks and lengths that pick what is accessed
  Accesses Outputs;   ///< replaced by a function of the inputs
  Accesses Merged;    ///< replaced so, or left as they were
  Accesses Zeroed;

  /// To = From + Offset; without From, the constant Offset.
  struct Sum {
    unsigned To;
    std::optional<unsigned> From;
    int64_t Offset;
  };
  std::optional<Sum> Computes;

  struct NewShape {
    VectorShape Shape;
    bool KeepsLength = false;
    std::optional<unsigned> LengthFrom; ///< a general register
  };
  std::optional<NewShape> Reshapes;
};

} // namespace xom::verify

#endif

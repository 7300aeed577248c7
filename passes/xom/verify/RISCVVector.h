// SPDX-License-Identifier: MIT
//
// LLVM's tables name only the first register of a RISC-V vector operand. How
// many registers and bytes it covers depends on vtype, vl and the hardware.

#ifndef XOM_VERIFY_RISCVVECTOR_H
#define XOM_VERIFY_RISCVVECTOR_H

#include "Architecture.h"

namespace xom::verify {

/// The bytes that a point marks. Only a RISC-V vector spans several registers.
Accesses markedBytes(const xom_point &Point, const VectorShape &Shape);

/// Replaces each vector register in `E` by the bytes that are really meant.
void spreadVectorOperands(const Decoded &I, const VectorShape &Shape,
                          bool Masked, Effect &E);

/// The shape that a vtype asks for, with the longest length.
VectorShape shapeOfType(unsigned Type, unsigned RegisterSize);

} // namespace xom::verify

#endif

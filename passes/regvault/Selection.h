// SPDX-License-Identifier: MIT
//
// Instruction selection of the cipher operations. They have no intrinsic ID, so
// they reach a backend as calls, and its call lowering asks here first.

#ifndef LLVM_REGVAULT_SELECTION_H
#define LLVM_REGVAULT_SELECTION_H

#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/TargetLowering.h"

namespace llvm::regvault {

/// Both return false, having done nothing, for any other call.
bool selectCipherCall(TargetLowering::CallLoweringInfo &Info,
                      SmallVectorImpl<SDValue> &Results);
bool selectCipherCall(MachineIRBuilder &Builder,
                      CallLowering::CallLoweringInfo &Info);

} // namespace llvm::regvault

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A RegVault instruction is written with its first and last byte, but encoded
// with a length and the end of the register at which the range lies.

#ifndef LLVM_LIB_TARGET_AARCH64_MCTARGETDESC_AARCH64REGVAULTRANGE_H
#define LLVM_LIB_TARGET_AARCH64_MCTARGETDESC_AARCH64REGVAULTRANGE_H

#include "MCTargetDesc/AArch64MCTargetDesc.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCFixup.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/RegVault/isa.h"

namespace llvm::AArch64RegVault {

inline constexpr unsigned LastByte = 7;
inline constexpr unsigned StartOperand = 3;

inline bool canEncodeRange(int64_t Start, int64_t End) {
  return Start == 0 || End == LastByte;
}

inline bool hasBadRange(const MCInst &Inst) {
  // The runs of opcodes are adjacent, in the order of their names.
  return Inst.getOpcode() >= AArch64::REGVAULT_DECRYPT0 &&
         Inst.getOpcode() < AArch64::REGVAULT_ENCRYPT0 + REGVAULT_KEY_COUNT &&
         !canEncodeRange(Inst.getOperand(StartOperand).getImm(),
                         Inst.getOperand(StartOperand + 1).getImm());
}

/// The from-the-top bit, followed by the length.
inline uint32_t encodeRange(const MCInst &Inst, unsigned Operand,
                            SmallVectorImpl<MCFixup> & /*Fixups*/,
                            const MCSubtargetInfo & /*STI*/) {
  int64_t Start = Inst.getOperand(Operand).getImm();
  int64_t End = Inst.getOperand(Operand + 1).getImm();
  uint32_t FromTop = Start != 0;
  return FromTop << REGVAULT_AARCH64_LENGTH_MINUS_ONE_WIDTH | (End - Start);
}

inline MCDisassembler::DecodeStatus decode(MCInst &Inst, uint32_t Word,
                                           uint64_t /*Address*/,
                                           const MCDisassembler *Decoder) {
  auto AddRegister = [&](unsigned Class, unsigned Number) {
    const MCRegisterInfo &Info = *Decoder->getContext().getRegisterInfo();
    Inst.addOperand(
        MCOperand::createReg(Info.getRegClass(Class).getRegister(Number)));
  };
  AddRegister(AArch64::GPR64RegClassID, REGVAULT_AARCH64_FIELD(Word, DATA));
  AddRegister(AArch64::GPR64RegClassID, REGVAULT_AARCH64_FIELD(Word, DATA));
  AddRegister(AArch64::GPR64spRegClassID, REGVAULT_AARCH64_FIELD(Word, TWEAK));

  unsigned Span = REGVAULT_AARCH64_FIELD(Word, LENGTH_MINUS_ONE);
  unsigned Start = REGVAULT_AARCH64_FIELD(Word, FROM_TOP) ? LastByte - Span : 0;
  Inst.addOperand(MCOperand::createImm(Start));
  Inst.addOperand(MCOperand::createImm(Start + Span));
  return MCDisassembler::Success;
}

} // namespace llvm::AArch64RegVault

#endif

// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Selection.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/Cipher.h"

using namespace llvm;
using namespace llvm::regvault;

static unsigned opcodeOf(const CipherOperation &Cipher,
                         const MachineFunction &MF) {
  return Backend::get(MF).cipherOpcode(Cipher.Dir == Direction::Decrypt,
                                       Cipher.Key, Cipher.Start, Cipher.End);
}

bool regvault::selectCipherCall(TargetLowering::CallLoweringInfo &Info,
                                SmallVectorImpl<SDValue> &Results) {
  std::optional<CipherOperation> Cipher = matchCipher(Info.CB);
  if (!Cipher)
    return false;
  SelectionDAG &DAG = Info.DAG;
  const SDLoc &DL = Info.DL;
  unsigned Bits = (Cipher->End + 1) * 8;

  // The instruction ignores the bytes above its range.
  SDValue Value = Info.OutVals[0];
  if (Cipher->Dir == Direction::Encrypt &&
      ISD::isExtOpcode(Value.getOpcode()) &&
      Value.getOperand(0).getValueSizeInBits() >= Bits)
    Value = DAG.getNode(ISD::ANY_EXTEND, DL, MVT::i64, Value.getOperand(0));

  // A copy of the zero register would be kept for the whole function, and make
  // copy propagation quadratic. A constant is made again where it is needed.
  SDValue Tweak = Info.OutVals[1];
  unsigned LoadConstant =
      Backend::get(DAG.getMachineFunction()).Desc.LoadConstant;
  if (LoadConstant && isNullConstant(Tweak))
    Tweak = {DAG.getMachineNode(LoadConstant, DL, MVT::i64,
                                DAG.getTargetConstant(0, DL, MVT::i64)),
             0};

  SmallVector<SDValue> Operands = {
      Value, Tweak, DAG.getTargetConstant(Cipher->Start, DL, MVT::i64),
      DAG.getTargetConstant(Cipher->End, DL, MVT::i64)};
  unsigned Opcode = opcodeOf(*Cipher, DAG.getMachineFunction());
  SDValue Result;
  if (DAG.getSubtarget()
          .getInstrInfo()
          ->get(Opcode)
          .hasUnmodeledSideEffects()) {
    Operands.push_back(Info.Chain);
    Result = {DAG.getMachineNode(Opcode, DL, MVT::i64, MVT::Other, Operands),
              0};
    Info.Chain = Result.getValue(1);
  } else {
    Result = {DAG.getMachineNode(Opcode, DL, MVT::i64, Operands), 0};
  }

  if (Cipher->Dir == Direction::Decrypt && Bits < 64)
    Result = DAG.getNode(
        ISD::AssertZext, DL, MVT::i64, Result,
        DAG.getValueType(EVT::getIntegerVT(*DAG.getContext(), Bits)));
  Results.push_back(Result);
  Info.IsTailCall = false;
  return true;
}

bool regvault::selectCipherCall(MachineIRBuilder &Builder,
                                CallLowering::CallLoweringInfo &Info) {
  std::optional<CipherOperation> Cipher = matchCipher(Info.CB);
  if (!Cipher)
    return false;
  MachineRegisterInfo &MRI = *Builder.getMRI();
  const TargetRegisterClass *Words = Backend::get(Builder.getMF()).Desc.Words;
  // A selected instruction takes registers that have a class.
  auto Argument = [&](unsigned Index) {
    Register Copy = MRI.createVirtualRegister(Words);
    Builder.buildCopy(Copy, Info.OrigArgs[Index].Regs.front());
    return Copy;
  };
  Register Value = Argument(0);
  Register Tweak = Argument(1);
  Register Result = MRI.createVirtualRegister(Words);
  Builder.buildInstr(opcodeOf(*Cipher, Builder.getMF()))
      .addDef(Result)
      .addUse(Value)
      .addUse(Tweak)
      .addImm(Cipher->Start)
      .addImm(Cipher->End);
  Builder.buildCopy(Info.OrigRet.Regs.front(), Result);
  return true;
}

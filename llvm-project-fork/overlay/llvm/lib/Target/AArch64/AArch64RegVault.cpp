// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Describes AArch64 to RegVault's target-independent code generation.

#include "AArch64RegVault.h"
#include "AArch64InstrInfo.h"
#include "AArch64MachineFunctionInfo.h"
#include "AArch64Subtarget.h"
#include "MCTargetDesc/AArch64RegVaultRange.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/RegVault/Backend.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

constexpr MCPhysReg FrameScratch[] = {AArch64::X17, AArch64::X16, AArch64::X15,
                                      AArch64::X14, AArch64::X13, AArch64::X12};

class AArch64Backend final : public Backend {
public:
  AArch64Backend()
      : Backend({"regvault", AArch64::FeatureRegVault,
                 AArch64::REGVAULT_ENCRYPT0, AArch64::REGVAULT_DECRYPT0,
                 AArch64::REGVAULT_DECRYPT_WHOLE0, AArch64::LDRXui,
                 AArch64::STRXui, &AArch64::GPR64commonRegClass, AArch64::SP,
                 AArch64::LR, /*ReturnAddressOffset=*/8, FrameScratch,
                 AArch64::MOVi64imm}) {}

  bool canEncodeRange(unsigned Start, unsigned End) const override {
    return AArch64RegVault::canEncodeRange(Start, End);
  }

  void addOffset(const Emitter &E, MCRegister To, MCRegister From,
                 int64_t Offset) const override {
    emitFrameOffset(E.MBB, E.Before, E.DL, To, From,
                    StackOffset::getFixed(Offset),
                    E.MBB.getParent()->getSubtarget().getInstrInfo(), E.Flag);
  }

  void slotAddress(const Emitter &E, MCRegister To, int FrameIndex,
                   unsigned Offset) const override {
    E.build(AArch64::ADDXri, To)
        .addFrameIndex(FrameIndex)
        .addImm(Offset)
        .addImm(/*Shift=*/0);
  }

  /// The frame record's address, which an unwinder knows. Without a record the
  /// stack pointer itself is cheaper.
  int64_t returnTweakOffset(const MachineFunction &MF) const override {
    const MachineFrameInfo &MFI = MF.getFrameInfo();
    if (MF.getSubtarget().getFrameLowering()->hasFP(MF))
      for (const CalleeSavedInfo &Saved : MFI.getCalleeSavedInfo())
        if (Saved.getReg() == AArch64::FP)
          return MFI.getObjectOffset(Saved.getFrameIdx());
    return 0;
  }

  int64_t poppedBytes(MachineBasicBlock &Exit) const override {
    auto Last = Exit.getLastNonDebugInstr();
    if (Last != Exit.end() && AArch64InstrInfo::isTailCallReturnInst(*Last))
      return Last->getOperand(1).getImm();
    return Exit.getParent()
        ->getInfo<AArch64FunctionInfo>()
        ->getArgumentStackToRestore();
  }

  bool protectSpecialFrame(
      MachineFunction &MF, ArrayRef<MachineBasicBlock *> /*Saves*/,
      ArrayRef<MachineBasicBlock *> /*Restores*/) const override {
    const char *Problem = nullptr;
    if (!MF.getSubtarget<AArch64Subtarget>().isTargetELF())
      Problem = "regvault-return supports only ELF targets";
    else if (MF.getInfo<AArch64FunctionInfo>()->shouldSignReturnAddress(MF))
      Problem = "regvault-return cannot be combined with pac-ret, whose "
                "signature would overwrite part of the ciphertext";
    if (Problem)
      refuse(MF.getFunction(), Problem);
    return Problem != nullptr;
  }

  WholeRegister whole(const MachineFunction &MF,
                      MCRegister Reg) const override {
    const auto &STI = MF.getSubtarget<AArch64Subtarget>();
    if (AArch64::FPR128RegClass.contains(Reg))
      return {Reg, 2};
    for (MCPhysReg Wide : STI.getRegisterInfo()->superregs_inclusive(Reg))
      if (AArch64::GPR64RegClass.contains(Wide) ||
          AArch64::FPR64RegClass.contains(Wide))
        return {Wide, 1};
    return {Reg};
  }

  void readWord(const Emitter &E, MCRegister To, MCRegister From,
                unsigned Index) const override {
    if (Index == 0)
      E.build(AArch64::FMOVDXr, To).addReg(lowHalf(E, From));
    else
      E.build(AArch64::FMOVDXHighr, To).addReg(From).addImm(Index);
  }

  void writeWord(const Emitter &E, MCRegister To, MCRegister From,
                 unsigned Index) const override {
    if (Index == 0)
      E.build(AArch64::FMOVXDr, lowHalf(E, To)).addReg(From);
    else
      // The description of this instruction omits that it keeps the low half.
      E.build(AArch64::FMOVXDHighr, To)
          .addReg(From)
          .addImm(Index)
          .addReg(lowHalf(E, To), RegState::Implicit);
  }

  void clear(const Emitter &E, MCRegister Reg) const override {
    if (AArch64::GPR64RegClass.contains(Reg))
      E.build(AArch64::MOVZXi, Reg).addImm(0).addImm(/*Shift=*/0);
    else
      writeWord(E, Reg, AArch64::XZR, 0);
  }

private:
  static MCRegister lowHalf(const Emitter &E, MCRegister Reg) {
    if (AArch64::FPR64RegClass.contains(Reg))
      return Reg;
    return E.MBB.getParent()->getSubtarget().getRegisterInfo()->getSubReg(
        Reg, AArch64::dsub);
  }
};

} // namespace

void AArch64RegVault::registerBackend() {
  static const AArch64Backend Instance;
  Backend::add(Triple::aarch64, Instance);
}

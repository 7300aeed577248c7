// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Describes RISC-V to RegVault's target-independent code generation.

#include "RISCVRegVault.h"
#include "RISCVMachineFunctionInfo.h"
#include "RISCVSubtarget.h"
#include "llvm/RegVault/Backend.h"

using namespace llvm;
using namespace llvm::regvault;

namespace {

constexpr MCPhysReg FrameScratch[] = {RISCV::X28, RISCV::X29, RISCV::X30,
                                      RISCV::X31, RISCV::X5};

class RISCVBackend final : public Backend {
public:
  RISCVBackend()
      : Backend({"xregvault", RISCV::FeatureVendorXRegVault,
                 RISCV::REGVAULT_ENCRYPT0, RISCV::REGVAULT_DECRYPT0,
                 RISCV::REGVAULT_DECRYPT_WHOLE0, RISCV::LD, RISCV::SD,
                 &RISCV::GPRRegClass, /*StackPointer=*/RISCV::X2,
                 /*ReturnAddress=*/RISCV::X1, /*ReturnAddressOffset=*/-8,
                 FrameScratch}) {}

  bool canEncodeRange(unsigned /*Start*/, unsigned /*End*/) const override {
    return true;
  }

  void addOffset(const Emitter &E, MCRegister To, MCRegister From,
                 int64_t Offset) const override {
    E.build(RISCV::ADDI, To).addReg(From).addImm(Offset);
  }

  void slotAddress(const Emitter &E, MCRegister To, int FrameIndex,
                   unsigned Offset) const override {
    E.build(RISCV::ADDI, To).addFrameIndex(FrameIndex).addImm(Offset);
  }

  /// The frame pointer's value, which an unwinder knows.
  int64_t returnTweakOffset(const MachineFunction &MF) const override {
    return -int64_t{
        MF.getInfo<RISCVMachineFunctionInfo>()->getVarArgsSaveSize()};
  }

  bool
  protectSpecialFrame(MachineFunction &MF, ArrayRef<MachineBasicBlock *> Saves,
                      ArrayRef<MachineBasicBlock *> Restores) const override {
    return RISCVRegVault::emitChains(MF, Saves, Restores);
  }

  WholeRegister whole(const MachineFunction &MF,
                      MCRegister Reg) const override {
    if (RISCV::GPRPairRegClass.contains(Reg) ||
        RISCV::FPR128RegClass.contains(Reg))
      return {Reg};
    const auto &STI = MF.getSubtarget<RISCVSubtarget>();
    const TargetRegisterClass &Floats =
        STI.hasStdExtD() ? RISCV::FPR64RegClass : RISCV::FPR32RegClass;
    for (MCPhysReg Wide : STI.getRegisterInfo()->superregs_inclusive(Reg))
      if (RISCV::GPRRegClass.contains(Wide) || Floats.contains(Wide))
        return {Wide, 1};
    return {Reg};
  }

  void readWord(const Emitter &E, MCRegister To, MCRegister From,
                unsigned /*Index*/) const override {
    E.build(isDouble(From) ? RISCV::FMV_X_D : RISCV::FMV_X_W, To).addReg(From);
  }

  void writeWord(const Emitter &E, MCRegister To, MCRegister From,
                 unsigned /*Index*/) const override {
    E.build(isDouble(To) ? RISCV::FMV_D_X : RISCV::FMV_W_X, To).addReg(From);
  }

  void clear(const Emitter &E, MCRegister Reg) const override {
    if (RISCV::GPRRegClass.contains(Reg))
      addOffset(E, Reg, RISCV::X0, 0);
    else
      writeWord(E, Reg, RISCV::X0, 0);
  }

private:
  static bool isDouble(MCRegister Reg) {
    return RISCV::FPR64RegClass.contains(Reg);
  }
};

} // namespace

void RISCVRegVault::registerBackend() {
  static const RISCVBackend Instance;
  Backend::add(Triple::riscv64, Instance);
}

// SPDX-License-Identifier: MIT

#include "llvm/RegVault/Backend.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/RegVault/isa.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::regvault;

static constexpr unsigned LastByte = BytesPerWord - 1;

static const Backend *Backends[Triple::LastArchType + 1];

static const TargetInstrInfo &instrInfo(const Emitter &E) {
  return *E.MBB.getParent()->getSubtarget().getInstrInfo();
}

MachineInstrBuilder Emitter::build(unsigned Opcode) const {
  return BuildMI(MBB, Before, DL, instrInfo(*this).get(Opcode)).setMIFlag(Flag);
}

MachineInstrBuilder Emitter::build(unsigned Opcode, Register Result) const {
  return build(Opcode).addDef(Result);
}

void Emitter::copy(MCRegister To, MCRegister From) const {
  instrInfo(*this).copyPhysReg(MBB, Before, DL, To, From, /*KillSrc=*/false);
  std::prev(Before)->setFlag(Flag);
}

void Backend::add(Triple::ArchType Arch, const Backend &B) {
  Backends[Arch] = &B;
}

const Backend *Backend::find(const Triple &TT) {
  return Backends[TT.getArch()];
}

const Backend &Backend::get(const MachineFunction &MF) {
  return *find(MF.getTarget().getTargetTriple());
}

unsigned Backend::cipherOpcode(bool IsDecrypt, unsigned Key, unsigned Start,
                               unsigned End) const {
  if (!IsDecrypt)
    return Desc.Encrypt + Key;
  return (Start == 0 && End == LastByte ? Desc.DecryptWhole : Desc.Decrypt) +
         Key;
}

static bool isInRun(const MachineInstr &MI, unsigned First) {
  return MI.getOpcode() >= First && MI.getOpcode() < First + REGVAULT_KEY_COUNT;
}

bool Backend::isEncrypt(const MachineInstr &MI) const {
  return isInRun(MI, Desc.Encrypt);
}

bool Backend::isDecrypt(const MachineInstr &MI) const {
  return isInRun(MI, Desc.Decrypt) || isInRun(MI, Desc.DecryptWhole);
}

static void emitWhole(const Emitter &E, unsigned Opcode, MCRegister To,
                      MCRegister From, MCRegister Tweak) {
  bool InPlace =
      instrInfo(E).get(Opcode).getOperandConstraint(1, MCOI::TIED_TO) == 0;
  if (InPlace && To != From) {
    E.copy(To, From);
    From = To;
  }
  E.build(Opcode, To).addReg(From).addReg(Tweak).addImm(0).addImm(LastByte);
}

void Backend::encrypt(const Emitter &E, unsigned Key, MCRegister To,
                      MCRegister From, MCRegister Tweak) const {
  emitWhole(E, Desc.Encrypt + Key, To, From, Tweak);
}

void Backend::decrypt(const Emitter &E, unsigned Key, MCRegister Reg,
                      MCRegister Tweak) const {
  emitWhole(E, Desc.DecryptWhole + Key, Reg, Reg, Tweak);
}

void regvault::refuse(const Function &F, const Twine &Reason,
                      const DebugLoc &DL) {
  F.getContext().diagnose(DiagnosticInfoUnsupported(F, Reason, DL));
}

bool regvault::eraseSaveDirectives(MachineBasicBlock &MBB,
                                   MachineInstr::MIFlag Part, MCRegister Reg) {
  const MachineFunction &MF = *MBB.getParent();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  bool Found = false;
  for (MachineInstr &MI : make_early_inc_range(MBB)) {
    if (!MI.isCFIInstruction() || !MI.getFlag(Part))
      continue;
    const MCCFIInstruction &CFI =
        MF.getFrameInstructions()[MI.getOperand(0).getCFIIndex()];
    if (CFI.getOperation() != MCCFIInstruction::OpOffset &&
        CFI.getOperation() != MCCFIInstruction::OpRestore)
      continue;
    if (Reg && CFI.getRegister() != TRI.getDwarfRegNum(Reg, /*isEH=*/true))
      continue;
    MI.eraseFromParent();
    Found = true;
  }
  return Found;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An interrupt handler saves the interrupted registers as the chain of
// runtime/abi/regvault/chain.h, under key c. Every register is live on entry,
// so the two that the chain works in wait in scratch CSRs.

#include "RISCVMachineFunctionInfo.h"
#include "RISCVRegVault.h"
#include "RISCVSubtarget.h"
#include "llvm/CodeGen/CFIInstBuilder.h"
#include "llvm/RegVault/Backend.h"
#include "llvm/RegVault/CodeGenHooks.h"
#include "llvm/RegVault/chain.h"
#include "llvm/RegVault/isa.h"

using namespace llvm;
using namespace llvm::regvault;

static constexpr MCPhysReg Tweak = RISCV::X5;
/// Carries the values that are not in an integer register of their own.
static constexpr MCPhysReg Carrier = RISCV::X6;
/// Saving it makes the encrypted zero that ends the chain.
static constexpr MCPhysReg Zero = RISCV::X0;

static StringRef interruptKind(const MachineFunction &MF) {
  return MF.getFunction().getFnAttribute("interrupt").getValueAsString();
}

namespace {

class Chain {
public:
  Chain(MachineBasicBlock &MBB, MachineInstr::MIFlag Part);

  void seal();
  void open();

private:
  // The primitives of chain.h.
  // NOLINTBEGIN(readability-identifier-naming)
  void encrypt(MCRegister To, MCRegister From, MCRegister With) {
    B.encrypt(E, REGVAULT_KEY_C, To, From, With);
  }
  void decrypt(MCRegister To, MCRegister From, MCRegister With) {
    decryptBytes(To, From, With, BytesPerWord - 1);
  }
  void expect_zero(MCRegister Value, MCRegister With) {
    decryptBytes(Value, Value, With, 0);
  }
  void load(MCRegister To, int Slot) {
    E.build(RISCV::LD, To).addFrameIndex(Slot).addImm(0);
  }
  void store(MCRegister From, int Slot) {
    E.build(RISCV::SD).addReg(From).addFrameIndex(Slot).addImm(0);
  }
  void exclusive_or(MCRegister To, MCRegister Left, MCRegister Right) {
    E.build(RISCV::XOR, To).addReg(Left).addReg(Right);
  }
  // NOLINTEND(readability-identifier-naming)

  void decryptBytes(MCRegister To, MCRegister From, MCRegister With,
                    unsigned Last) {
    E.build(B.cipherOpcode(/*IsDecrypt=*/true, REGVAULT_KEY_C, 0, Last), To)
        .addReg(From)
        .addReg(With)
        .addImm(0)
        .addImm(Last);
  }

  unsigned parkingFor(MCRegister Reg) const {
    return FirstParking + (Reg == Carrier);
  }
  void park(MCRegister Owner, MCRegister From) {
    E.build(RISCV::CSRRW, Zero).addImm(parkingFor(Owner)).addReg(From);
  }
  void unpark(MCRegister To, MCRegister Owner) {
    E.build(RISCV::CSRRS, To).addImm(parkingFor(Owner)).addReg(Zero);
  }
  static bool isParked(MCRegister Reg) {
    return Reg == Tweak || Reg == Carrier;
  }
  static bool isFloat(MCRegister Reg) {
    return !RISCV::GPRRegClass.contains(Reg);
  }
  static MCRegister holderOf(MCRegister Reg) {
    return isParked(Reg) || isFloat(Reg) ? MCRegister(Carrier) : Reg;
  }

  void hideFromCallees();

  MachineFunction &MF;
  const Backend &B;
  Emitter E;
  /// Slots are allotted downwards, so the chain runs through these in reverse.
  ArrayRef<CalleeSavedInfo> Links;
  int EndSlot;
  unsigned FirstParking;
};

} // namespace

/// Takes the place of the block's plain saves or restores.
Chain::Chain(MachineBasicBlock &MBB, MachineInstr::MIFlag Part)
    : MF(*MBB.getParent()), B(Backend::get(MF)),
      E{MBB, MBB.end(), DebugLoc(), Part},
      Links(ArrayRef(MF.getFrameInfo().getCalleeSavedInfo()).drop_front()),
      EndSlot(MF.getFrameInfo().getCalleeSavedInfo().front().getFrameIdx()),
      FirstParking(interruptKind(MF) == "machine"
                       ? REGVAULT_RISCV_CSR_MCRSCRATCH0
                       : REGVAULT_RISCV_CSR_SCRSCRATCH0) {
  eraseSaveDirectives(MBB, Part);
  for (MachineInstr &MI : make_early_inc_range(MBB))
    if (MI.getFlag(Part) && MI.mayLoadOrStore() && MI.getOperand(1).isFI()) {
      E.DL = MI.getDebugLoc();
      E.Before = MBB.erase(MI);
    }
}

#define EMIT(Primitive, ...) Primitive(__VA_ARGS__)

void Chain::seal() {
  park(Tweak, Tweak);
  park(Carrier, Carrier);
  B.slotAddress(E, Tweak, Links.back().getFrameIdx(), 0);
  for (const CalleeSavedInfo &Link : reverse(Links)) {
    MCRegister Reg = Link.getReg();
    if (isParked(Reg))
      unpark(Carrier, Reg);
    else if (isFloat(Reg))
      B.readWord(E, Carrier, Reg, 0);
    MCRegister Value = holderOf(Reg);
    REGVAULT_CHAIN_SEAL(EMIT, Value, Link.getFrameIdx(), Tweak, Tweak);
  }
  REGVAULT_CHAIN_FINISH(EMIT, Zero, EndSlot, Tweak, Tweak);

  if (MF.needsFrameMoves())
    CFIInstBuilder(E.MBB, E.Before, E.Flag).buildUndefined(RISCV::X1);
  if (MF.getFrameInfo().hasCalls())
    hideFromCallees();
}

/// A callee would save the interrupted values of these again, in clear.
void Chain::hideFromCallees() {
  const uint32_t *Preserved =
      MF.getSubtarget().getRegisterInfo()->getCallPreservedMask(MF,
                                                                CallingConv::C);
  for (const CalleeSavedInfo &Link : Links) {
    MCRegister Reg = Link.getReg();
    if (Reg == RISCV::X1 || MachineOperand::clobbersPhysReg(Preserved, Reg))
      continue;
    // Copy propagation would delete the usual move from x0 as dead.
    if (isFloat(Reg))
      B.clear(E, Reg);
    else
      E.build(RISCV::LUI, Reg).addImm(0);
  }
}

void Chain::open() {
  B.slotAddress(E, Tweak, Links.back().getFrameIdx(), 0);
  for (const CalleeSavedInfo &Link : reverse(Links)) {
    MCRegister Reg = Link.getReg();
    MCRegister Value = holderOf(Reg);
    REGVAULT_CHAIN_OPEN(EMIT, Value, Link.getFrameIdx(), Tweak, Tweak);
    if (isParked(Reg))
      park(Reg, Carrier);
    else if (isFloat(Reg))
      B.writeWord(E, Reg, Carrier, 0);
  }
  REGVAULT_CHAIN_VERIFY(EMIT, Carrier, EndSlot, Tweak);
  unpark(Tweak, Tweak);
  unpark(Carrier, Carrier);

  if (MF.needsFrameMoves())
    CFIInstBuilder(E.MBB, E.Before, E.Flag).buildRestore(RISCV::X1);
}

#undef EMIT

/// What a handler's chain holds, highest address first.
static std::vector<CalleeSavedInfo>
chainedRegisters(const MachineFunction &MF, ArrayRef<CalleeSavedInfo> Saved) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  std::vector<CalleeSavedInfo> Chained = {CalleeSavedInfo(Zero)};
  for (const MCPhysReg *Reg = MRI.getCalleeSavedRegs(); *Reg; ++Reg) {
    bool IsSaved = any_of(Saved, [&](const CalleeSavedInfo &Info) {
      return Info.getReg() == *Reg;
    });
    bool CalleeMaySave = MF.getFrameInfo().hasCalls() && !MRI.isReserved(*Reg);
    if (IsSaved || CalleeMaySave || *Reg == Tweak || *Reg == Carrier)
      Chained.emplace_back(*Reg);
  }
  return Chained;
}

bool RISCVRegVault::assignChainSlots(MachineFunction &MF,
                                     std::vector<CalleeSavedInfo> &Saved) {
  StringRef Kind = interruptKind(MF);
  if (Kind.empty() || Saved.empty() || !encryptsReturnAddress(MF))
    return false;
  if (Kind != "machine" && Kind != "supervisor") {
    refuse(MF.getFunction(),
           "regvault-return cannot protect the context of a '" + Kind +
               "' interrupt handler");
    return false;
  }
  std::vector<CalleeSavedInfo> Chained = chainedRegisters(MF, Saved);
  if (any_of(Chained, [&](const CalleeSavedInfo &Link) {
        return Backend::get(MF).whole(MF, Link.getReg()).Words == 0;
      })) {
    refuse(MF.getFunction(),
           "regvault-return cannot protect the vector registers that this "
           "interrupt handler saves; compile it without the vector extension");
    return false;
  }

  MachineFrameInfo &MFI = MF.getFrameInfo();
  for (CalleeSavedInfo &Link : Chained) {
    Link.setFrameIdx(
        MFI.CreateSpillStackObject(BytesPerWord, Align(BytesPerWord)));
    MFI.setIsCalleeSavedObjectIndex(Link.getFrameIdx(), true);
  }
  Saved = std::move(Chained);
  return true;
}

bool RISCVRegVault::emitChains(MachineFunction &MF,
                               ArrayRef<MachineBasicBlock *> Saves,
                               ArrayRef<MachineBasicBlock *> Restores) {
  ArrayRef<CalleeSavedInfo> Saved = MF.getFrameInfo().getCalleeSavedInfo();
  if (Saved.empty() || Saved.front().getReg() != Zero)
    return false;
  for (MachineBasicBlock *MBB : Saves)
    Chain(*MBB, MachineInstr::FrameSetup).seal();
  for (MachineBasicBlock *MBB : Restores)
    Chain(*MBB, MachineInstr::FrameDestroy).open();
  return true;
}

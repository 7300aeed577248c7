// SPDX-License-Identifier: MIT
//
// The rules are checked on the final instructions, so that they hold whatever
// the back end did. The inside of inline assembly is left to Recheck.cpp.

#include "Diagnostics.h"
#include "MachinePasses.h"

#include "xom/call.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace xom;

namespace {
struct RuleChecker {
  const Machine &Target;
  RegisterFiles Files;

  std::string brokenByAnyCode(const MachineInstr &MI) const;
  StringRef brokenBySecret(const MachineInstr &MI, const Taint &State) const;
  bool spillsSecret(const MachineInstr &MI, const Taint &State) const;
  bool steersLoad(const MachineOperand &Operand) const;
  bool trustsStack(const MachineInstr &MI) const;
};
} // namespace

static bool usesSpillSlot(const MachineInstr &MI) {
  return any_of(MI.memoperands(), [&](const MachineMemOperand *Memory) {
    auto *Slot =
        dyn_cast_or_null<FixedStackPseudoSourceValue>(Memory->getPseudoValue());
    return Slot && MI.getMF()->getFrameInfo().isSpillSlotObjectIndex(
                       Slot->getFrameIndex());
  });
}

static bool usesLocalVariable(const MachineInstr &MI) {
  return any_of(MI.memoperands(), [](const MachineMemOperand *Memory) {
    return Memory->getPseudoValue() ||
           (Memory->getValue() &&
            isa<AllocaInst>(getUnderlyingObject(Memory->getValue())));
  });
}

static bool takesVariableTime(const MachineInstr &MI) {
  StringRef Name = opcodeName(MI);
  // pdep and pext loop over their mask before Zen 3.
  static constexpr StringLiteral Slow[] = {"DIV",    "REM",    "SQRT",  "PDEP",
                                           "PEXT32", "PEXT64", "VSETVL"};
  return MI.getDesc().mayRaiseFPException() ||
         any_of(Slow, [&](StringRef Part) { return Name.contains(Part); });
}

/// RISC-V promises constant time for the data of these, but not for the index.
static bool movesLanesBySecret(const MachineInstr &MI, const Taint &State) {
  constexpr unsigned Index = 3; // after the result, its old value and the data
  StringRef Name = opcodeName(MI);
  return Name.consume_front("PseudoV") &&
         (Name.starts_with("RGATHER") || Name.starts_with("SLIDEUP") ||
          Name.starts_with("SLIDEDOWN") || Name.starts_with("COMPRESS")) &&
         State.readsSecret(MI.getOperand(Index));
}

/// AArch64's FPSR.QC and RISC-V's vxsat outlive both a wipe and a clear.
static bool recordsSaturation(const MachineInstr &MI, const Machine &Target) {
  static constexpr StringLiteral Saturating[] = {
      "SQ",          "UQ",          "SUQADD",      "USQADD",
      "PseudoVSADD", "PseudoVSSUB", "PseudoVSMUL", "PseudoVNCLIP"};
  return !Target.isX86() && any_of(Saturating, [&](StringRef Start) {
    return opcodeName(MI).starts_with(Start);
  });
}

/// Whether an operand of a load decides which bytes it reads.
bool RuleChecker::steersLoad(const MachineOperand &Operand) const {
  const MachineInstr &MI = *Operand.getParent();
  if (!Target.isX86())
    return !Operand.isTied() || !Files.holds(Files.Vector, Operand.getReg());
  ArrayRef<MCOperandInfo> Roles = MI.getDesc().operands();
  unsigned Index = Operand.getOperandNo();
  return (Index < Roles.size() &&
          Roles[Index].OperandType == MCOI::OPERAND_MEMORY) ||
         Files.holds(Files.Mask, Operand.getReg()) ||
         opcodeName(MI).contains("MASKMOV");
}

/// On RISC-V, only the prologue and the epilogue may use the stack pointer.
bool RuleChecker::trustsStack(const MachineInstr &MI) const {
  constexpr unsigned StackPointer = 2;
  return Target.isRISCV() && !MI.isCall() &&
         !MI.getFlag(MachineInstr::FrameSetup) &&
         !MI.getFlag(MachineInstr::FrameDestroy) &&
         any_of(MI.all_uses(), [&](const MachineOperand &Use) {
           return is_contained(Files.numbers(Files.General, Use.getReg()),
                               StackPointer);
         });
}

std::string RuleChecker::brokenByAnyCode(const MachineInstr &MI) const {
  if (MI.isCall()) {
    const MachineOperand &Callee = MI.getOperand(0);
    return std::string("this needs a call to ") +
           (Callee.isSymbol() ? Callee.getSymbolName() : "a library") +
           ", and a stub cannot make calls";
  }
  if (MI.isIndirectBranch())
    return "this needs an indirect branch";
  if (any_of(MI.operands(), [](const MachineOperand &Operand) {
        return Operand.isCPI() || Operand.isJTI();
      }))
    return "this needs a constant pool, which a stub cannot read: build the "
           "constant with xom_const64 or xom_const128";
  if (!Target.restarts())
    return "";
  // The stack pointer may move: xom_try_call restores it.
  uint32_t Kept =
      Target.isRISCV() ? XOM_RISCV64_KEPT & ~(1u << 2) : XOM_AARCH64_KEPT;
  for (const MachineOperand &Result : MI.all_defs())
    for (unsigned Number : Files.numbers(Files.General, Result.getReg()))
      if (Kept >> Number & 1)
        return "this changes x" + std::to_string(Number) +
               ", which a restart needs: look for an over-aligned variable or "
               "a clobber";
  return "";
}

StringRef RuleChecker::brokenBySecret(const MachineInstr &MI,
                                      const Taint &State) const {
  if (!State.readsSecret(MI) || MI.isInlineAsm())
    return "";
  if (MI.isReturn())
    return "a secret is returned: use xom_declassify if it may be known";
  if (MI.isBranch())
    return "a branch depends on a secret";
  if (MI.mayStore())
    return usesLocalVariable(MI)
               ? "a secret would be kept on the stack: index local arrays and "
                 "vectors only with constants"
               : "a secret is stored, or decides where a store goes: use "
                 "xom_declassify if it may be known";
  if (MI.mayLoad() && any_of(MI.all_uses(), [&](const MachineOperand &Use) {
        return State.readsSecret(Use) && steersLoad(Use);
      }))
    return "an address depends on a secret";
  if (takesVariableTime(MI) || movesLanesBySecret(MI, State))
    return "the time that this takes would depend on a secret";
  if (recordsSaturation(MI, Target))
    return "saturating arithmetic would leave a secret in a status register";
  if (any_of(MI.all_defs(), [&](const MachineOperand &Result) {
        return Files.holds(Files.Float, Result.getReg());
      }))
    return "a secret would enter a floating-point register";
  return "";
}

bool RuleChecker::spillsSecret(const MachineInstr &MI,
                               const Taint &State) const {
  // A value that comes back from the stack to be classified was secret already.
  if (markOf(MI).Kind == Mark::Classify) {
    for (const MachineInstr *Earlier = MI.getPrevNode(); Earlier;
         Earlier = Earlier->getPrevNode())
      if (!Earlier->isInlineAsm() &&
          Earlier->modifiesRegister(markedRegister(MI), &Files.Info))
        return Earlier->canFoldAsLoad() && usesSpillSlot(*Earlier);
  }
  if (!MI.mayStore() || !usesSpillSlot(MI))
    return false;
  // RISC-V spills a whole register, and the tail of any may hold old secrets.
  return State.readsSecret(MI) ||
         (Target.isRISCV() &&
          Files.holds(Files.Vector, MI.getOperand(0).getReg()));
}

void xom::checkRules(const MachineFunction &MF, const Machine &Target,
                     Violations &Found) {
  RuleChecker Checker{Target, RegisterFiles(MF, Target)};
  Taint::walk(MF, Checker.Files, Taint::Values,
              [&](const MachineInstr &MI, const Taint &State) {
                if (MI.isMetaInstruction() || MI.isBundle() ||
                    (MI.mayStore() && usesSpillSlot(MI)))
                  return;
                std::string Broken = Checker.brokenByAnyCode(MI);
                if (Broken.empty())
                  Broken = Checker.brokenBySecret(MI, State);
                if (Broken.empty() && Checker.trustsStack(MI))
                  Broken = "this keeps a value on the stack, which a RISC-V "
                           "stub cannot trust: index local arrays and vectors "
                           "only with constants";
                if (!Broken.empty())
                  append(Found.Errors, errorAt(MI, Broken));
              });
  checkSpills(MF, Target, Found);
}

void xom::checkSpills(const MachineFunction &MF, const Machine &Target,
                      Violations &Found) {
  RuleChecker Checker{Target, RegisterFiles(MF, Target)};
  Taint::walk(MF, Checker.Files, Taint::Leftovers,
              [&](const MachineInstr &MI, const Taint &State) {
                if (!Checker.spillsSecret(MI, State))
                  return;
                Found.OutOfRegisters = true;
                append(Found.Errors,
                       errorAt(MI, "out of registers: a secret would be "
                                   "spilled; keep fewer values live, or use "
                                   "the _here forms"));
              });
}

// SPDX-License-Identifier: MIT
//
// What xomgen does to machine code. It uses no back end's private headers, so
// it knows instructions and register classes by name.

#ifndef XOM_MACHINEPASSES_H
#define XOM_MACHINEPASSES_H

#include "Machine.h"
#include "Sequences.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace xom {

inline Mark markOf(const llvm::MachineInstr &MI) {
  if (!MI.isInlineAsm())
    return {};
  return Mark::of(
      MI.getOperand(llvm::InlineAsm::MIOp_AsmString).getSymbolName());
}

/// The register that a classify or declassify mark applies to.
inline llvm::Register markedRegister(const llvm::MachineInstr &MI) {
  return MI.getOperand(llvm::InlineAsm::MIOp_FirstOperand + 1).getReg();
}

inline llvm::StringRef opcodeName(const llvm::MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode());
}

inline const llvm::MCInstrDesc &
instructionNamed(const llvm::MachineFunction &MF, llvm::StringRef Name) {
  const llvm::TargetInstrInfo &Instructions = *MF.getSubtarget().getInstrInfo();
  unsigned Opcode = 0;
  while (Instructions.getName(Opcode) != Name)
    ++Opcode;
  return Instructions.get(Opcode);
}

/// The architectural registers, by kind.
struct RegisterFiles {
  using File = const llvm::TargetRegisterClass *;
  const llvm::TargetRegisterInfo &Info;
  /// Null if the architecture has no such file.
  File General, Vector, Mask, Float;

  RegisterFiles(const llvm::MachineFunction &MF, const Machine &Target);

  /// The numbers of the registers of `Class` that overlap `Reg`, in order.
  llvm::SmallVector<unsigned> numbers(File Class, llvm::Register Reg) const;
  bool holds(File Class, llvm::Register Reg) const {
    return !numbers(Class, Reg).empty();
  }
};

/// Which registers, virtual or physical, hold secrets at one instruction.
class Taint {
public:
  enum Depth {
    /// The values that the program computes.
    Values,
    /// Also old secrets in lanes that the program leaves undefined.
    Leftovers,
  };

  /// Calls `Visit` for each instruction with the state before it.
  static void
  walk(const llvm::MachineFunction &MF, const RegisterFiles &Files, Depth How,
       llvm::function_ref<void(const llvm::MachineInstr &, const Taint &)>
           Visit);

  bool readsSecret(const llvm::MachineOperand &Operand) const;
  bool readsSecret(const llvm::MachineInstr &MI) const;

private:
  const RegisterFiles *Files;
  Depth How;
  /// Register units, then virtual registers.
  llvm::BitVector Secret;

  Taint(const llvm::MachineFunction &MF, const RegisterFiles &Files, Depth How);
  llvm::SmallVector<unsigned> slots(llvm::Register Reg) const;
  void set(llvm::Register Reg, bool IsSecret);
  void step(const llvm::MachineInstr &MI);
};

/// After instruction selection: builds vectors from immediates where the back
/// end would load them from a constant pool.
void replaceConstantPool(llvm::MachineFunction &MF, const Machine &Target);

struct Violations {
  llvm::Error Errors = llvm::Error::success();
  /// Another schedule or allocation may do better.
  bool OutOfRegisters = false;
};

/// After register allocation: finds each secret that is spilled.
void checkSpills(const llvm::MachineFunction &MF, const Machine &Target,
                 Violations &Found);

/// Before the frame is laid out: keeps RISC-V's spilled general registers in
/// floating-point ones, not on the stack.
void spillToFloats(llvm::MachineFunction &MF, const Machine &Target,
                   Violations &Found);

/// On the final code: finds each instruction that breaks a rule.
void checkRules(const llvm::MachineFunction &MF, const Machine &Target,
                Violations &Found);

/// Zeroes the flags and the registers that the stub used, before each return.
void wipeAtExits(llvm::MachineFunction &MF, const Machine &Target);

/// Spells out x86's `%x0`, `%t0` and `%g0` in inline assembly, which LLVM gets
/// wrong for vector registers 16 to 31.
void nameVectorViews(llvm::MachineFunction &MF, const Machine &Target);

/// Sites and points whose offsets are not known yet. Each holds, in place of
/// its offset, the number of a label named `Prefix` and that number.
struct Labels {
  static constexpr llvm::StringLiteral Prefix = "xom.label.";
  std::vector<xom_site> Sites;
  std::vector<xom_point> Points;
};

/// Puts a label after each site and point.
Labels labelMarks(llvm::MachineFunction &MF, const Machine &Target);

} // namespace xom

#endif

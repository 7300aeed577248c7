// SPDX-License-Identifier: MIT
//
// Instruction selection invents constants of its own, such as shuffle masks, so
// they can be caught only after it. Each is built once, outside all loops. It
// is public, so the allocator may spill it. What is not recognised here stays
// in the pool, and checkRules reports it.

#include "MachinePasses.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Constants.h"

#include <map>

using namespace llvm;
using namespace xom;

using Words = std::vector<uint64_t>;

static const MachineOperand *poolOperand(const MachineInstr &MI) {
  const MachineOperand *Found =
      find_if(MI.operands(),
              [](const MachineOperand &Operand) { return Operand.isCPI(); });
  return MI.mayLoad() && Found != MI.operands_end() ? Found : nullptr;
}

static bool isBroadcast(StringRef Name) {
  return (Name.contains("BROADCAST") && Name.ends_with("rm")) ||
         Name == "VMOVDDUPrm" || Name == "MOVDDUPrm" ||
         Name == "VMOVDDUPZ128rm";
}

/// Whether `MI` only copies memory to a register, zero-extended or repeated.
static bool isPlainLoad(const MachineInstr &MI) {
  StringRef Name = opcodeName(MI);
  if (isBroadcast(Name) || is_contained({"LDRQui", "LDRDui", "LDRSui"}, Name))
    return true;
  Name.consume_front("V");
  Name.consume_back("_alt");
  static constexpr StringLiteral Moves[] = {
      "MOVAP", "MOVUP", "MOVDQ", "MOVSS", "MOVSD", "MOVDI2PDI", "MOVQI2PQI"};
  return Name.ends_with("rm") &&
         any_of(Moves, [&](StringRef Move) { return Name.starts_with(Move); });
}

/// Splits x86's `op constant, register` in two, and returns the load.
static MachineInstr *unfoldLoad(MachineInstr &MI) {
  MachineFunction &MF = *MI.getMF();
  const TargetInstrInfo &Instructions = *MF.getSubtarget().getInstrInfo();
  unsigned Index;
  unsigned Opcode = Instructions.getOpcodeAfterMemoryUnfold(
      MI.getOpcode(), /*UnfoldLoad=*/true, /*UnfoldStore=*/false, &Index);
  if (!Opcode)
    return nullptr;
  Register Loaded = MF.getRegInfo().createVirtualRegister(
      Instructions.getRegClass(Instructions.get(Opcode), Index));
  SmallVector<MachineInstr *, 2> Parts;
  if (!Instructions.unfoldMemoryOperand(MF, MI, Loaded, true, false, Parts))
    return nullptr;
  for (MachineInstr *Part : Parts) {
    Part->setDebugLoc(MI.getDebugLoc());
    MI.getParent()->insert(MI, Part);
  }
  MI.eraseFromParent();
  return Parts.front();
}

/// What a plain load leaves in its register. Empty if that is not known.
static Words loadedWords(const MachineInstr &Load) {
  const MachineFunction &MF = *Load.getMF();
  const MachineOperand &Address = *poolOperand(Load);
  const MachineConstantPoolEntry &Entry =
      MF.getConstantPool()->getConstants()[Address.getIndex()];
  if (Entry.isMachineConstantPoolEntry() || !Load.hasOneMemOperand())
    return {};
  auto *Pooled = const_cast<Constant *>(Entry.Val.ConstVal);
  uint64_t Size = Load.memoperands()[0]->getSize().getValue();
  uint64_t Width = MF.getSubtarget().getRegisterInfo()->getRegSizeInBits(
                       Load.getOperand(0).getReg(), MF.getRegInfo()) /
                   8;

  Words Result(divideCeil(Width, 8));
  for (uint64_t I = 0;
       I < (isBroadcast(opcodeName(Load)) ? Width : std::min(Size, Width));
       ++I) {
    Constant *Byte = ConstantFoldLoadFromConst(
        Pooled, Type::getInt8Ty(Pooled->getContext()),
        APInt(64, Address.getOffset() + I % Size), MF.getDataLayout());
    if (auto *Known = dyn_cast_or_null<ConstantInt>(Byte))
      Result[I / 8] |= Known->getZExtValue() << I % 8 * 8;
    else if (!isa_and_nonnull<UndefValue>(Byte))
      return {};
  }
  return Result;
}

static Register buildConstant(MachineBasicBlock &Block,
                              MachineBasicBlock::iterator Before,
                              const Words &Value, const MachineInstr &Load,
                              const Machine &Target) {
  MachineFunction &MF = *Block.getParent();
  MachineRegisterInfo &Registers = MF.getRegInfo();
  std::string Text = constantSequence(Target, Value);
  MachineInstrBuilder Assembly =
      BuildMI(Block, Before, Load.getDebugLoc(),
              MF.getSubtarget().getInstrInfo()->get(TargetOpcode::INLINEASM))
          .addExternalSymbol(MF.createExternalSymbolName(Text))
          .addImm(0);
  auto AddResult = [&](const TargetRegisterClass *Class) {
    InlineAsm::Flag Flag(InlineAsm::Kind::RegDef, 1);
    Flag.setRegClass(Class->getID());
    Register Reg = Registers.createVirtualRegister(Class);
    Assembly.addImm(Flag).addDef(Reg);
    return Reg;
  };
  const TargetRegisterClass *Class =
      Registers.getRegClass(Load.getOperand(0).getReg());
  Register Result = AddResult(Class);
  AddResult(RegisterFiles(MF, Target).General);
  if (StringRef(Text).contains("${2"))
    AddResult(Class);
  return Result;
}

void xom::replaceConstantPool(MachineFunction &MF, const Machine &Target) {
  SmallVector<MachineInstr *> Users;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      if (poolOperand(MI))
        Users.push_back(&MI);

  std::map<Words, SmallVector<MachineInstr *>> LoadsByValue;
  for (MachineInstr *User : Users) {
    MachineInstr *Load = isPlainLoad(*User) ? User : unfoldLoad(*User);
    if (Load && isPlainLoad(*Load))
      if (Words Value = loadedWords(*Load); !Value.empty())
        LoadsByValue[Value].push_back(Load);
  }

  MachineDominatorTree Dominators(MF);
  MachineLoopInfo Loops(Dominators);
  for (auto &[Value, Loads] : LoadsByValue) {
    MachineBasicBlock *Home = Loads.front()->getParent();
    for (MachineInstr *Load : Loads)
      Home = Dominators.findNearestCommonDominator(Home, Load->getParent());
    while (Loops.getLoopFor(Home))
      Home = Dominators.getNode(Home)->getIDom()->getBlock();
    auto *First = find_if(
        Loads, [&](MachineInstr *Load) { return Load->getParent() == Home; });
    Register Built = buildConstant(
        *Home, First == Loads.end() ? Home->getFirstTerminator() : *First,
        Value, *Loads.front(), Target);
    for (MachineInstr *Load : Loads) {
      BuildMI(*Load->getParent(), Load, Load->getDebugLoc(),
              MF.getSubtarget().getInstrInfo()->get(TargetOpcode::COPY),
              Load->getOperand(0).getReg())
          .addReg(Built);
      Load->eraseFromParent();
    }
  }
}

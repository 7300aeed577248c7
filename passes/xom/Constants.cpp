// SPDX-License-Identifier: MIT
//
// Instruction selection invents constants of its own, such as shuffle masks, so
// they can be caught only after it. Each is built once, outside all loops (on
// RISC-V, where it is used, for the back end to hoist). It is public, so the
// allocator may spill it. What is not recognised here stays in the pool, and
// checkRules reports it.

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
  return Found != MI.operands_end() ? Found : nullptr;
}

static const MachineConstantPoolEntry &
poolEntry(const MachineOperand &Address) {
  const MachineFunction &MF = *Address.getParent()->getMF();
  return MF.getConstantPool()->getConstants()[Address.getIndex()];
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

/// Fills `Width` bytes with the first `Size` at `Address`, repeated if need be.
/// Empty if they are not known.
static Words pooledWords(const MachineOperand &Address, uint64_t Size,
                         uint64_t Width) {
  const MachineFunction &MF = *Address.getParent()->getMF();
  const MachineConstantPoolEntry &Entry = poolEntry(Address);
  if (Entry.isMachineConstantPoolEntry())
    return {};
  auto *Pooled = const_cast<Constant *>(Entry.Val.ConstVal);
  Words Result(divideCeil(Width, 8));
  for (uint64_t I = 0; I < Width; ++I) {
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

/// What a plain load leaves in its register. Empty if that is not known.
static Words loadedWords(const MachineInstr &Load) {
  const MachineFunction &MF = *Load.getMF();
  if (!Load.hasOneMemOperand())
    return {};
  uint64_t Size = Load.memoperands()[0]->getSize().getValue();
  uint64_t Width = MF.getSubtarget().getRegisterInfo()->getRegSizeInBits(
                       Load.getOperand(0).getReg(), MF.getRegInfo()) /
                   8;
  Words Result = pooledWords(
      *poolOperand(Load), Size,
      isBroadcast(opcodeName(Load)) ? Width : std::min(Size, Width));
  if (!Result.empty())
    Result.resize(divideCeil(Width, 8));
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

/// Replaces a RISC-V load of all of `Value`, if it is of a kind known here.
static void buildInPlace(MachineInstr &Load, const Words &Value,
                         const Machine &Target) {
  MachineFunction &MF = *Load.getMF();
  MachineRegisterInfo &Registers = MF.getRegInfo();
  auto Build = [&](const Twine &Name, Register Result) {
    return BuildMI(*Load.getParent(), Load, Load.getDebugLoc(),
                   instructionNamed(MF, Name.str()), Result);
  };
  auto Integer = [&](uint64_t Word) {
    Register Reg =
        Registers.createVirtualRegister(RegisterFiles(MF, Target).General);
    Build("PseudoMovImm", Reg).addImm(Word);
    return Reg;
  };
  StringRef Name = opcodeName(Load);
  if ((Name == "FLD" || Name == "FLW") && !Load.getOperand(2).getImm()) {
    Register Bits = Integer(Value[0]);
    Build(Name == "FLD" ? "FMV_D_X" : "FMV_W_X", Load.getOperand(0).getReg())
        .addReg(Bits);
    return Load.eraseFromParent();
  }

  // The whole name is such as PseudoVLE8_V_M2. Operand 1 would be its tail.
  auto [Kind, Group] = Name.split("_V_");
  if (!Kind.starts_with("PseudoVLE") || Group.ends_with("MASK") ||
      Load.getOperand(1).getReg())
    return;
  if (Group.starts_with("MF"))
    Group = "M1";
  constexpr unsigned Log2WordBits = 6, Agnostic = 3;
  Register Result = Load.getOperand(0).getReg(), Built;
  for (auto [Index, Word] : enumerate(Value)) {
    Register Bits = Integer(Word);
    Register Next = Index + 1 == Value.size()
                        ? Result
                        : Registers.cloneVirtualRegister(Result);
    MachineInstrBuilder Step =
        Build((Built ? "PseudoVSLIDE1DOWN_VX_" : "PseudoVMV_V_X_") + Group,
              Next)
            .addReg(Register());
    if (Built)
      Step.addReg(Built);
    Step.addReg(Bits)
        .addImm(Value.size())
        .addImm(Log2WordBits)
        .addImm(Agnostic);
    Built = Next;
  }
  Load.eraseFromParent();
}

/// RISC-V takes a constant's address first, and then loads through it.
static void replaceLoadsThrough(MachineInstr &Address, const Machine &Target) {
  MachineFunction &MF = *Address.getMF();
  const MachineOperand &Pooled = *poolOperand(Address);
  uint64_t Size = poolEntry(Pooled).getSizeInBytes(MF.getDataLayout());
  Words Value = pooledWords(Pooled, Size, Size);
  if (opcodeName(Address) != "PseudoLLA" || Value.empty())
    return;
  Register Pointer = Address.getOperand(0).getReg();
  for (MachineInstr &Load :
       make_early_inc_range(MF.getRegInfo().use_nodbg_instructions(Pointer)))
    buildInPlace(Load, Value, Target);
  if (MF.getRegInfo().use_nodbg_empty(Pointer))
    Address.eraseFromParent();
}

void xom::replaceConstantPool(MachineFunction &MF, const Machine &Target) {
  SmallVector<MachineInstr *> Users;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      if (poolOperand(MI) && (MI.mayLoad() || Target.isRISCV()))
        Users.push_back(&MI);
  if (Target.isRISCV()) {
    for (MachineInstr *User : Users)
      replaceLoadsThrough(*User, Target);
    return;
  }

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

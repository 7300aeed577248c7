// SPDX-License-Identifier: MIT
//
// The last additions before the code is assembled: wipes and labels.

#include "MachinePasses.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/MC/MCContext.h"

using namespace llvm;
using namespace xom;

static void insertAssembly(MachineBasicBlock &Block,
                           MachineBasicBlock::iterator Before, StringRef Text) {
  MachineFunction &MF = *Block.getParent();
  BuildMI(Block, Before, DebugLoc(),
          MF.getSubtarget().getInstrInfo()->get(TargetOpcode::INLINEASM))
      .addExternalSymbol(MF.createExternalSymbolName(Text))
      .addImm(InlineAsm::Extra_HasSideEffects);
}

// Public registers are wiped too: a declassified lane may lie beside a secret
// one, and zeroing costs next to nothing.
void xom::wipeAtExits(MachineFunction &MF, const Machine &Target) {
  RegisterFiles Files(MF, Target);
  const MachineRegisterInfo &Registers = MF.getRegInfo();
  for (MachineBasicBlock &Block : MF) {
    if (!Block.isReturnBlock())
      continue;
    // The epilogue overwrites the callee-saved registers that were used.
    SmallVector<Register> Spared;
    for (const MCPhysReg *Saved = Registers.getCalleeSavedRegs(); *Saved;
         ++Saved)
      Spared.push_back(*Saved);
    for (const MachineOperand &Result : Block.back().all_uses())
      if (!Result.isUndef())
        Spared.push_back(Result.getReg());

    auto ToWipe = [&](RegisterFiles::File File) {
      SmallVector<unsigned> Numbers;
      for (MCPhysReg Reg : File ? File->getRegisters() : ArrayRef<MCPhysReg>())
        if (Registers.isPhysRegModified(Reg) &&
            !(File == Files.General && Registers.isReserved(Reg)) &&
            none_of(Spared, [&](Register Other) {
              return Files.Info.regsOverlap(Reg, Other);
            }))
          Numbers.push_back(Files.Info.getEncodingValue(Reg));
      return Numbers;
    };
    insertAssembly(Block, Block.back(),
                   wipeSequence(Target, ToWipe(Files.General),
                                ToWipe(Files.Vector), ToWipe(Files.Mask)));
  }
}

void xom::nameVectorViews(MachineFunction &MF, const Machine &Target) {
  RegisterFiles Files(MF, Target);
  for (MachineBasicBlock &Block : MF) {
    for (MachineInstr &MI : Block) {
      if (!MI.isInlineAsm())
        continue;
      MachineOperand &Text = MI.getOperand(InlineAsm::MIOp_AsmString);
      std::string Named = Text.getSymbolName();
      // Each operand of the assembly is a flag word, then its registers.
      for (unsigned At = InlineAsm::MIOp_FirstOperand, Index = 0;
           At + 1 < MI.getNumOperands() && MI.getOperand(At).isImm();
           At +=
           1 +
           InlineAsm::Flag(MI.getOperand(At).getImm()).getNumOperandRegisters(),
                    ++Index) {
        const MachineOperand &Operand = MI.getOperand(At + 1);
        if (!Operand.isReg() || !Files.holds(Files.Vector, Operand.getReg()))
          continue;
        std::string Number =
            utostr(Files.Info.getEncodingValue(Operand.getReg()));
        for (auto [View, Name] :
             {std::pair{":x}", "%xmm"}, {":t}", "%ymm"}, {":g}", "%zmm"}}) {
          std::string Use = "${" + utostr(Index) + View;
          for (size_t Found; (Found = Named.find(Use)) != std::string::npos;)
            Named.replace(Found, Use.size(), Name + Number);
        }
      }
      Text.ChangeToES(MF.createExternalSymbolName(Named));
    }
  }
}

static xom_point describePoint(const MachineInstr &MI,
                               const RegisterFiles &Files) {
  Register Reg = markedRegister(MI);
  bool IsVector = Files.holds(Files.Vector, Reg);
  SmallVector<unsigned> Numbers =
      Files.numbers(IsVector ? Files.Vector : Files.General, Reg);
  xom_point Point = {};
  Point.kind = markOf(MI).Kind == Mark::Classify ? XOM_POINT_CLASSIFY
                                                 : XOM_POINT_DECLASSIFY;
  Point.file = IsVector ? XOM_REGISTER_VECTOR : XOM_REGISTER_GENERAL;
  Point.number = Numbers.front();
  Point.count = Numbers.size();
  Point.size = IsVector ? markOf(MI).Size : 8;
  return Point;
}

/// A point applies on every path to its offset, so it must not share one with
/// the start of a block that other paths reach.
static bool touchesJoin(const MachineInstr &MI) {
  for (const MachineInstr *Later = MI.getNextNode(); Later;
       Later = Later->getNextNode())
    if (!Later->isMetaInstruction() &&
        (!Later->isInlineAsm() || markOf(*Later).Kind == Mark::Site ||
         StringRef(Later->getOperand(0).getSymbolName()) == "nop"))
      return false;
  return true;
}

Labels xom::labelMarks(MachineFunction &MF, const Machine &Target) {
  RegisterFiles Files(MF, Target);
  Labels Found;
  for (MachineBasicBlock &Block : MF) {
    for (MachineInstr &MI : Block) {
      Mark M = markOf(MI);
      if (M.Kind == Mark::None || M.Kind == Mark::Pin)
        continue;
      uint16_t Label = Found.Sites.size() + Found.Points.size();
      MI.setPostInstrSymbol(
          MF, MF.getContext().getOrCreateSymbol(Labels::Prefix + Twine(Label)));
      if (M.Kind == Mark::Site) {
        Found.Sites.push_back({Label, uint16_t(M.KeyOffset), uint16_t(M.Form)});
        continue;
      }
      Found.Points.push_back(describePoint(MI, Files));
      Found.Points.back().offset = Label;
      if (touchesJoin(MI))
        insertAssembly(Block, Block.end(), "nop");
    }
  }
  return Found;
}

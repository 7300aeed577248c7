// SPDX-License-Identifier: MIT
//
// All that RegVault's code generation knows of an architecture. Each backend
// implements this once and registers it.

#ifndef LLVM_REGVAULT_BACKEND_H
#define LLVM_REGVAULT_BACKEND_H

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm::regvault {

inline constexpr unsigned BytesPerWord = 8;

/// A place where instructions are being inserted.
struct Emitter {
  MachineBasicBlock &MBB;
  MachineBasicBlock::iterator Before;
  DebugLoc DL;
  MachineInstr::MIFlag Flag = MachineInstr::NoFlags;

  MachineInstrBuilder build(unsigned Opcode) const;
  MachineInstrBuilder build(unsigned Opcode, Register Result) const;
  void copy(MCRegister To, MCRegister From) const;
};

/// The full width of a register, as it is encrypted. No words means that the
/// backend cannot encrypt it.
struct WholeRegister {
  MCRegister Reg;
  unsigned Words = 0;
};

class Backend {
public:
  /// The cipher opcodes are the first of a run with one for each key. Their
  /// operands are: result, value, tweak, first byte, last byte.
  struct Description {
    /// How a user turns the extension on.
    const char *Extension;
    unsigned Feature;
    unsigned Encrypt;
    unsigned Decrypt;
    /// A decryption of all eight bytes, which cannot trap and so may be moved.
    unsigned DecryptWhole;
    /// Operands: value, base register, offset.
    unsigned LoadWord;
    unsigned StoreWord;
    const TargetRegisterClass *Words;
    MCRegister StackPointer;
    MCRegister ReturnAddress;
    /// Where the return address is, relative to the frame pointer.
    int ReturnAddressOffset;
    /// Temporaries that stack probing and realignment leave alone.
    ArrayRef<MCPhysReg> FrameScratch;
    /// Loads a constant. Needed only where the zero register is no tweak.
    unsigned LoadConstant = 0;
  };

  const Description Desc;

  explicit Backend(const Description &Desc) : Desc(Desc) {}
  virtual ~Backend() = default;

  static void add(Triple::ArchType Arch, const Backend &B);
  /// Null for an architecture without RegVault.
  static const Backend *find(const Triple &TT);
  static const Backend &get(const MachineFunction &MF);

  unsigned cipherOpcode(bool IsDecrypt, unsigned Key, unsigned Start,
                        unsigned End) const;
  bool isEncrypt(const MachineInstr &MI) const;
  bool isDecrypt(const MachineInstr &MI) const;

  /// Whole-word cipher operations on physical registers.
  void encrypt(const Emitter &E, unsigned Key, MCRegister To, MCRegister From,
               MCRegister Tweak) const;
  void decrypt(const Emitter &E, unsigned Key, MCRegister Reg,
               MCRegister Tweak) const;

  virtual bool canEncodeRange(unsigned Start, unsigned End) const = 0;

  virtual void addOffset(const Emitter &E, MCRegister To, MCRegister From,
                         int64_t Offset) const = 0;
  virtual void slotAddress(const Emitter &E, MCRegister To, int FrameIndex,
                           unsigned Offset) const = 0;

  /// The return address's tweak, relative to the stack pointer at entry.
  virtual int64_t returnTweakOffset(const MachineFunction &MF) const = 0;
  /// How far above its value at entry an epilogue leaves the stack pointer.
  virtual int64_t poppedBytes(MachineBasicBlock & /*Exit*/) const { return 0; }
  /// Gives the backend the chance to protect (or refuse) an unusual frame. True
  /// means that nothing is left to do.
  virtual bool
  protectSpecialFrame(MachineFunction &MF, ArrayRef<MachineBasicBlock *> Saves,
                      ArrayRef<MachineBasicBlock *> Restores) const = 0;

  virtual WholeRegister whole(const MachineFunction &MF,
                              MCRegister Reg) const = 0;
  /// Move between an integer register and a whole register of another kind.
  /// Words are written in ascending order.
  virtual void readWord(const Emitter &E, MCRegister To, MCRegister From,
                        unsigned Index) const = 0;
  virtual void writeWord(const Emitter &E, MCRegister To, MCRegister From,
                         unsigned Index) const = 0;
  /// Zeroes a whole register.
  virtual void clear(const Emitter &E, MCRegister Reg) const = 0;
};

/// Reports an error in F.
void refuse(const Function &F, const Twine &Reason, const DebugLoc &DL = {});

/// Removes a block's call-frame directives that say where Reg is saved or that
/// it is restored; with no register, those of every register. True if there
/// were any.
bool eraseSaveDirectives(MachineBasicBlock &MBB, MachineInstr::MIFlag Part,
                         MCRegister Reg = {});

} // namespace llvm::regvault

#endif

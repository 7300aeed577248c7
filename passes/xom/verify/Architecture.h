// SPDX-License-Identifier: MIT
//
// Decodes one architecture's instructions, and says what each does. LLVM's
// tables give the operands; a subclass corrects them where they are too coarse.

#ifndef XOM_VERIFY_ARCHITECTURE_H
#define XOM_VERIFY_ARCHITECTURE_H

#include "Effect.h"

#include "xom/template.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrDesc.h"

#include <memory>
#include <string>

namespace xom::verify {

struct Decoded {
  unsigned Offset = 0;
  unsigned Size = 0;
  llvm::MCInst Operands;
  llvm::StringRef Name; ///< LLVM's, such as ADD64rr
  const llvm::MCInstrDesc *Desc = nullptr;
  std::optional<int64_t> Target;

  bool isAny(std::initializer_list<llvm::StringRef> Names) const;
  bool startsWithAny(std::initializer_list<llvm::StringRef> Prefixes) const;
  int64_t immediate(unsigned Index) const {
    return Operands.getOperand(Index).getImm();
  }
  /// The operands after the results are these two registers, and are the same.
  bool hasEqualSources() const;
};

struct Conventions {
  unsigned StackPointer;
  /// General registers that survive register clearing, one bit for each.
  uint32_t Kept;
  bool ClearsRegisters;
  /// Each width that the vector registers may have, in bytes.
  llvm::SmallVector<unsigned, 3> VectorSizes;
  /// Set if others may edit the stack during a call: the scalar registers that
  /// may be loaded from it all the same, to be handed back to the caller.
  std::optional<uint32_t> Restorable = std::nullopt;
};

class Architecture {
public:
  /// Null if the template names no architecture that is known.
  static std::unique_ptr<Architecture> create(const xom_template &Stub);
  virtual ~Architecture();

  std::optional<Decoded> decode(llvm::ArrayRef<uint8_t> Code,
                                unsigned Offset) const;
  std::string print(const Decoded &I) const;

  virtual llvm::StringRef name() const = 0;
  virtual Conventions conventions() const = 0;
  virtual std::string slotName(unsigned Slot) const = 0;
  virtual Effect describe(const Decoded &I, const VectorShape &Shape) const = 0;
  /// How many of the instructions that start `From` make up the site; 0 if
  /// they are not its fixed sequence.
  virtual unsigned siteLength(const xom_site &Site,
                              llvm::ArrayRef<Decoded> From) const = 0;

protected:
  Architecture(llvm::StringRef Triple, llvm::StringRef BaseFeatures,
               const xom_template &Stub);

  /// Where the named register lies: nowhere for a constant one, and nullopt
  /// for one that a stub has no use for.
  virtual std::optional<Accesses> locate(llvm::StringRef Register) const = 0;

  /// The effect according to LLVM's tables, with every register read an input.
  Effect fromTables(const Decoded &I) const;
  llvm::StringRef registerName(const llvm::MCOperand &Operand) const;
  Accesses operand(const Decoded &I, unsigned Index) const;

  /// For writes that zero the rest of their register.
  static void zeroExtendOutputs(Effect &E);
  /// The number in a name such as XMM12, if it has that prefix.
  static std::optional<unsigned> numberAfter(llvm::StringRef Prefix,
                                             llvm::StringRef Name);

private:
  struct Tables;
  std::unique_ptr<Tables> MC;
};

std::unique_ptr<Architecture> createX86(const xom_template &Stub);
std::unique_ptr<Architecture> createAArch64(const xom_template &Stub);
std::unique_ptr<Architecture> createRISCV(const xom_template &Stub);

} // namespace xom::verify

#endif

// SPDX-License-Identifier: MIT
//
// A forward data-flow analysis over every path of a function. A return address
// is in clear if some path
//
//   - leaves the function with a return address that came from memory and was
//     not decrypted, or
//   - makes a call when the only copy on the stack is not encrypted.
//
// So a store of __builtin_return_address(0) is no finding, and neither is the
// use of the link register as a temporary.

#include "ReturnAnalysis.h"

#include "regvault/isa.h"

using namespace llvm;
using namespace regvault::audit;

namespace {

struct State {
  // The registers that, on some path, hold a value computed from:
  RegisterSet Plain = 0;  // the return address
  RegisterSet Sealed = 0; // its ciphertext
  RegisterSet Loaded = 0; // memory
  RegisterSet Stack = 0;  // the stack pointer

  // What is true on some path:
  bool NoSealedCopy = false; // the ciphertext has not been stored
  bool PlainCopy = false;    // and the plain address has, on the stack
  bool Popped = false;       // the stack moved after the link register's load

  /// Returns whether anything was added.
  bool merge(const State &Other) {
    bool Changed = false;
    auto Add = [&](auto &To, auto From) {
      Changed |= (To | From) != To;
      To |= From;
    };
    Add(Plain, Other.Plain);
    Add(Sealed, Other.Sealed);
    Add(Loaded, Other.Loaded);
    Add(Stack, Other.Stack);
    Add(NoSealedCopy, Other.NoSealedCopy);
    Add(PlainCopy, Other.PlainCopy);
    Add(Popped, Other.Popped);
    return Changed;
  }
};

void assign(RegisterSet &Set, RegisterSet Registers, bool Member) {
  Set = Member ? Set | Registers : Set & ~Registers;
}

/// Interrupt handlers and context switches chain the register under key c.
bool usesReturnKey(const Insn &I) {
  return I.WholeWord && (I.Key == REGVAULT_KEY_T || I.Key == REGVAULT_KEY_C);
}

class Analysis {
public:
  Analysis(ArrayRef<Insn> Body, SpecialRegisters Special)
      : Body(Body), RA(Special.ReturnAddress), SP(Special.StackPointer),
        Before(Body.size()) {}

  ReturnVerdict run();

private:
  State transfer(const Insn &I, const State &In) const;
  std::optional<size_t> indexOfTarget(const Insn &I) const;
  void propagateFrom(size_t Start, const State &Initial);
  StringRef findEvidence(const Insn &I, const State &S) const;

  std::vector<Insn> Body;
  RegisterSet RA, SP;
  std::vector<std::optional<State>> Before;
};

} // namespace

State Analysis::transfer(const Insn &I, const State &In) const {
  State Out = In;
  bool Plain = I.Reads & In.Plain;
  bool Sealed = I.Reads & In.Sealed;
  bool Loaded = I.Reads & In.Loaded;
  bool Stack = I.Reads & In.Stack;
  // A chain may be in a task's state, and each link yields the next tweak.
  bool BoundToFrame =
      usesReturnKey(I) &&
      (I.Key == REGVAULT_KEY_C ? I.Tweak : I.Tweak & In.Stack) != 0;

  switch (I.What) {
  case Insn::Store:
    if (Plain)
      Out.PlainCopy |= Stack && In.NoSealedCopy;
    else if (Sealed)
      Out.PlainCopy = Out.NoSealedCopy = false;
    Plain = Sealed = false;
    break;
  case Insn::Load:
    Plain = Sealed = Stack = false;
    Loaded = true;
    break;
  case Insn::Encrypt:
    if (BoundToFrame)
      Sealed = std::exchange(Plain, false);
    break;
  case Insn::Decrypt:
    if (BoundToFrame)
      Sealed = Loaded = false;
    break;
  case Insn::Call:
    // The callee may park any register that survives it on its own stack.
    Out.Loaded |= In.Plain;
    Plain = Sealed = Loaded = Stack = false;
    break;
  default:
    break;
  }

  RegisterSet Written = I.Writes & ~SP;
  assign(Out.Plain, Written, Plain);
  assign(Out.Sealed, Written, Sealed);
  assign(Out.Loaded, Written, Loaded);
  assign(Out.Stack, Written, Stack);
  bool StillPopped = In.Popped && !(I.What == Insn::Load && (Written & RA));
  Out.Popped = (Out.Loaded & RA) && (StillPopped || (I.Writes & SP));
  return Out;
}

std::optional<size_t> Analysis::indexOfTarget(const Insn &I) const {
  if (!I.Target)
    return std::nullopt;
  auto Found = partition_point(
      Body, [&](const Insn &Other) { return Other.Address < *I.Target; });
  if (Found == Body.end() || *I.Target < Body.front().Address)
    return std::nullopt;
  return Found - Body.begin();
}

void Analysis::propagateFrom(size_t Start, const State &Initial) {
  SmallVector<size_t> Pending;
  auto Reach = [&](size_t Index, const State &S) {
    std::optional<State> &Known = Before[Index];
    if (!Known)
      Known = S;
    else if (!Known->merge(S))
      return;
    Pending.push_back(Index);
  };

  Reach(Start, Initial);
  while (!Pending.empty()) {
    size_t Index = Pending.pop_back_val();
    const Insn &I = Body[Index];
    State After = transfer(I, *Before[Index]);
    std::optional<size_t> Target = indexOfTarget(I);
    if (Target && I.What != Insn::Call)
      Reach(*Target, After);
    bool Ends =
        I.What == Insn::Jump || I.What == Insn::Return || I.What == Insn::Trap;
    if (!Ends && Index + 1 < Body.size())
      Reach(Index + 1, After);
  }
}

StringRef Analysis::findEvidence(const Insn &I, const State &S) const {
  switch (I.What) {
  case Insn::Return:
    return I.Reads & S.Loaded ? "returns through memory without decrypting"
                              : "";
  case Insn::Branch:
  case Insn::Jump: {
    // A tail call comes after the frame has gone; a jump table does not.
    std::optional<size_t> Target = indexOfTarget(I);
    bool ReachesAnEntry = !Target || *Target == 0;
    return S.Popped && ReachesAnEntry ? "makes a tail call without decrypting"
                                      : "";
  }
  case Insn::Call:
    if (S.PlainCopy)
      return "makes a call with the return address on the stack in clear";
    // Millicode is called through another link register; a system call has
    // none.
    if (I.Writes && !(I.Writes & RA) && (S.Plain & RA) && S.NoSealedCopy)
      return "leaves the plain return address to a helper";
    return "";
  default:
    return "";
  }
}

ReturnVerdict Analysis::run() {
  // Assembly may call a piece of itself through another link register.
  for (Insn &I : Body)
    if (I.What == Insn::Call && !(I.Writes & RA) && indexOfTarget(I))
      I.What = Insn::Branch;
  // A call of the next instruction only sets the link register.
  for (auto [I, Next] : zip(Body, drop_begin(Body)))
    if (I.What == Insn::Call && I.Target == Next.Address) {
      I.What = Insn::Compute;
      I.Reads = 0;
    }

  State Entry;
  Entry.Plain = RA;
  Entry.Stack = SP;
  Entry.NoSealedCopy = true;

  // Jump tables and patched branches lead to code that no visible edge reaches.
  // If the function encrypts at all, that code is taken to start with nothing
  // known, since the link register may be a temporary there.
  bool Encrypts = any_of(Body, [&](const Insn &I) {
    return I.What == Insn::Encrypt && (I.Reads & RA) && usesReturnKey(I);
  });
  State Unknown;
  Unknown.Stack = SP;
  for (size_t Index = 0; Index < Body.size(); ++Index)
    if (!Before[Index])
      propagateFrom(Index, Index == 0 || !Encrypts ? Entry : Unknown);

  for (auto [I, S] : zip_equal(Body, Before))
    if (StringRef Evidence = findEvidence(I, *S); !Evidence.empty())
      return {ReturnVerdict::InClear, I.Address, Evidence};
  return {
      Encrypts ? ReturnVerdict::Encrypted : ReturnVerdict::NeverSaved, 0, {}};
}

ReturnVerdict regvault::audit::analyzeReturn(ArrayRef<Insn> Body,
                                             SpecialRegisters Special) {
  return Analysis(Body, Special).run();
}

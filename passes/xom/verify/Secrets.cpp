// SPDX-License-Identifier: MIT

#include "Secrets.h"

#include "RISCVVector.h"

#include <array>
#include <set>

using namespace llvm;
using namespace xom::verify;

namespace {

/// What is known just before one instruction, on all paths to it.
struct State {
  std::array<Bytes, SlotCount> Secret{};
  /// If not 0: the elements in use, at this size, are public. See Access.
  std::array<uint8_t, SlotCount> PublicElements{};
  /// Loaded from the stack, and not yet computed with.
  std::array<bool, SlotCount> Reloaded{};
  /// The same, for a value moved from a RISC-V float.
  std::array<bool, SlotCount> FromFloat{};
  std::array<std::optional<Value>, FirstVector> Values;
  VectorShape Shape;

  bool isSecret(const Access &A) const {
    return (Secret[A.Slot] & A.Mask) &&
           !(A.ElementSize && PublicElements[A.Slot] == A.ElementSize);
  }
  const Access *findSecret(const Accesses &List) const {
    const auto *Found = find_if(List, [&](Access A) { return isSecret(A); });
    return Found == List.end() ? nullptr : Found;
  }
  void makeSecret(const Access &A) {
    Secret[A.Slot] |= A.Mask;
    PublicElements[A.Slot] = 0;
  }
  void makePublic(const Access &A) {
    if (A.ElementSize)
      PublicElements[A.Slot] = A.ElementSize;
    else
      Secret[A.Slot] &= ~A.Mask;
  }

  void reshape(const Effect::NewShape &New);
  /// Returns whether anything changed.
  bool join(const State &Other);
};

class Analysis {
public:
  Analysis(Program &Stub, unsigned VectorSize);

private:
  void solve();
  /// Moves `Now` past one step. With Report, also checks the step.
  void advance(const Step &S, State &Now, bool Report);
  void applyPoint(const xom_point &Point, State &Now, bool Report);
  void checkUses(const Step &S, const Effect &E, const State &Now);
  void checkStack(const Step &S, const Effect &E, const State &Now);
  void checkExit(const Step &S, const State &Now);
  void checkClearable(const Step &S, const Effect &E, const State &After);
  bool usesStack(const Effect &E, const State &Now) const;

  Program &Stub;
  const Conventions ABI;
  std::vector<std::optional<State>> Before;
};

} // namespace

/// Where registers are cleared, there are no masks in this file.
static bool isFloat(const Access &A) {
  return A.Slot >= FirstOther && A.Slot != Flags;
}

void State::reshape(const Effect::NewShape &New) {
  std::optional<unsigned> Wanted = New.Shape.Length;
  if (New.KeepsLength) {
    Wanted = Shape.Length;
  } else if (New.LengthFrom) {
    const std::optional<Value> &Known = Values[*New.LengthFrom];
    Wanted.reset();
    if (Known && !Known->FromStack && Known->Offset >= 0)
      Wanted = Known->Offset;
  }
  if (!New.KeepsLength)
    PublicElements.fill(0);
  Shape = New.Shape;
  // Between one and two groups' worth, the hardware chooses the length.
  if (!Wanted || (*Wanted > Shape.Capacity && *Wanted < 2 * Shape.Capacity))
    Shape.Length.reset();
  else
    Shape.Length = std::min(*Wanted, Shape.Capacity);
}

bool State::join(const State &Other) {
  bool Changed = false;
  auto Forget = [&](auto &Mine, const auto &Theirs) {
    using Fact = std::remove_reference_t<decltype(Mine)>;
    if (!(Mine == Theirs) && !(Mine == Fact())) {
      Mine = Fact();
      Changed = true;
    }
  };
  for (unsigned Slot = 0; Slot != SlotCount; ++Slot) {
    Changed |= (Other.Secret[Slot] & ~Secret[Slot]) ||
               (Other.Reloaded[Slot] && !Reloaded[Slot]) ||
               (Other.FromFloat[Slot] && !FromFloat[Slot]);
    Secret[Slot] |= Other.Secret[Slot];
    Reloaded[Slot] |= Other.Reloaded[Slot];
    FromFloat[Slot] |= Other.FromFloat[Slot];
    Forget(PublicElements[Slot], Other.PublicElements[Slot]);
  }
  for (auto [Mine, Theirs] : zip(Values, Other.Values))
    Forget(Mine, Theirs);
  Forget(Shape.ElementSize, Other.Shape.ElementSize);
  Forget(Shape.Capacity, Other.Shape.Capacity);
  Forget(Shape.Length, Other.Shape.Length);
  return Changed;
}

Analysis::Analysis(Program &Stub, unsigned VectorSize)
    : Stub(Stub), ABI(Stub.Arch.conventions()), Before(Stub.Steps.size()) {
  State &First = Before[*Stub.Entry].emplace();
  First.Values[ABI.StackPointer] = Value{true, 0};
  First.Shape.RegisterSize = VectorSize;
  solve();
  for (auto [S, Now] : zip(Stub.Steps, Before))
    if (Now)
      advance(S, *Now, /*Report=*/true);
}

void Analysis::solve() {
  std::set<unsigned> Pending{*Stub.Entry};
  while (!Pending.empty()) {
    unsigned Index = Pending.extract(Pending.begin()).value();
    const Step &S = Stub.Steps[Index];
    State After = *Before[Index];
    advance(S, After, /*Report=*/false);
    for (unsigned Next : S.Successors) {
      if (Next == Stub.Steps.size()) {
        Stub.report(S.Insn.Offset, "control", "runs off the end of the stub");
      } else if (!Before[Next]) {
        Before[Next] = After;
        Pending.insert(Next);
      } else if (Before[Next]->join(After)) {
        Pending.insert(Next);
      }
    }
  }
}

void Analysis::applyPoint(const xom_point &Point, State &Now, bool Report) {
  for (const Access &Part : markedBytes(Point, Now.Shape)) {
    if (Point.kind == XOM_POINT_DECLASSIFY) {
      Now.makePublic(Part);
      continue;
    }
    if (Report && Now.Reloaded[Part.Slot])
      Stub.report(Point.offset, "spill",
                  Stub.Arch.slotName(Part.Slot) +
                      " becomes a secret after passing through the stack");
    if (Report && Now.FromFloat[Part.Slot])
      Stub.report(Point.offset, "restart",
                  Stub.Arch.slotName(Part.Slot) +
                      " becomes a secret after passing through a float");
    Now.makeSecret(Part);
  }
}

bool Analysis::usesStack(const Effect &E, const State &Now) const {
  return any_of(E.Addresses, [&](const Access &A) {
    return A.Slot == ABI.StackPointer ||
           (A.Slot < FirstVector && Now.Values[A.Slot] &&
            Now.Values[A.Slot]->FromStack);
  });
}

void Analysis::checkUses(const Step &S, const Effect &E, const State &Now) {
  auto Report = [&](StringRef Rule, StringRef What, const Access &Secret) {
    Stub.report(S.Insn.Offset, Rule,
                What + " the secret in " + Stub.Arch.slotName(Secret.Slot));
  };
  if (const Access *Secret = Now.findSecret(E.Addresses))
    Report("address", "an address depends on", *Secret);
  const Access *Secret = Now.findSecret(E.Inputs);
  if (!Secret)
    return;
  if (E.Control == Effect::Branch)
    Report("branch", "a branch depends on", *Secret);
  else if (E.Stores && usesStack(E, Now))
    Report("spill", "the stack receives", *Secret);
  else if (E.Stores)
    Report("store", "memory receives", *Secret);
  else if (E.VariableTime)
    Report("timing", "the time taken depends on", *Secret);
}

void Analysis::checkStack(const Step &S, const Effect &E, const State &Now) {
  auto Report = [&](const Access &A, StringRef What) {
    Stub.report(S.Insn.Offset, "stack",
                Stub.Arch.slotName(A.Slot) + What.str());
  };
  auto IsStackPointer = [&](Access A) { return A.Slot == ABI.StackPointer; };
  for (const Access &Used : concat<const Access>(E.Inputs, E.Addresses))
    if (Now.Reloaded[Used.Slot])
      Report(Used, " is used after it came from the stack");
  // With no copy of the stack pointer, every load from the stack names it.
  const Access *Pointer = find_if(E.Inputs, IsStackPointer);
  if (Pointer != E.Inputs.end() &&
      (E.Outputs.empty() || !all_of(E.Outputs, IsStackPointer)))
    Report(*Pointer, ", the stack pointer, is copied");
  if (!E.Loads || !usesStack(E, Now))
    return;
  for (const Access &Loaded : concat<const Access>(E.Outputs, E.Merged))
    if ((Loaded.Slot >= FirstVector && !isFloat(Loaded)) ||
        !(*ABI.Restorable >> Loaded.Slot % 32 & 1))
      Report(Loaded, " is loaded from the stack, and is not callee-saved");
}

void Analysis::checkExit(const Step &S, const State &Now) {
  std::string Left;
  for (unsigned Slot = 0; Slot != SlotCount; ++Slot)
    if (Now.Secret[Slot])
      Left += (Left.empty() ? "" : ", ") + Stub.Arch.slotName(Slot);
  if (!Left.empty())
    Stub.report(S.Insn.Offset, "wipe", "returns with secrets in " + Left);
  // Elsewhere the return address is in a register that is never written.
  if (!ABI.ClearsRegisters &&
      !(Now.Values[ABI.StackPointer] == std::optional(Value{true, 0})))
    Stub.report(S.Insn.Offset, "indirect",
                "may return to another address than the caller's");
}

void Analysis::checkClearable(const Step &S, const Effect &E,
                              const State &After) {
  for (const Access &Output : E.Outputs) {
    if ((isFloat(Output) || Output.Slot == ABI.StackPointer) &&
        After.isSecret(Output))
      Stub.report(S.Insn.Offset, "restart",
                  "register clearing would miss the secret in " +
                      Stub.Arch.slotName(Output.Slot));
  }
}

void Analysis::advance(const Step &S, State &Now, bool Report) {
  for (const xom_point &Point : S.Points)
    applyPoint(Point, Now, Report);
  Effect E = Stub.Arch.describe(S.Insn, Now.Shape);
  if (Report)
    checkUses(S, E, Now);
  if (Report && ABI.Restorable)
    checkStack(S, E, Now);
  if (Report && E.Control == Effect::Return)
    checkExit(S, Now);

  bool Secret = S.HoldsKey || (!E.Stores && Now.findSecret(E.Inputs));
  Bytes Reached = E.Bytewise ? 0 : AllBytes;
  for (const Access &Input : E.Inputs)
    Reached |= Now.Secret[Input.Slot] & Input.Mask;
  bool Reloads = E.Loads && E.Inputs.empty() && usesStack(E, Now);
  std::optional<Value> Sum;
  if (E.Computes) {
    Sum = E.Computes->From ? Now.Values[*E.Computes->From] : Value{false, 0};
    if (Sum)
      Sum->Offset += E.Computes->Offset;
  }
  if (E.Reshapes)
    Now.reshape(*E.Reshapes);

  for (const Access &Part : E.Zeroed)
    Now.makePublic(Part);
  for (const Access &Part : E.Outputs) {
    Now.makePublic(Part);
    if (Secret)
      Now.makeSecret(
          {Part.Slot, Part.Slot == Flags ? Part.Mask : Part.Mask & Reached});
    Now.Reloaded[Part.Slot] = Reloads;
    Now.FromFloat[Part.Slot] = ABI.ClearsRegisters && any_of(E.Inputs, isFloat);
    if (Part.Slot < FirstVector)
      Now.Values[Part.Slot].reset();
  }
  if (Secret)
    for (const Access &Part : E.Merged)
      Now.makeSecret(Part);
  if (E.Computes)
    Now.Values[E.Computes->To] = Sum;

  if (Report && ABI.ClearsRegisters)
    checkClearable(S, E, Now);
}

void xom::verify::followSecrets(Program &Stub) {
  if (!Stub.Entry)
    return;
  for (unsigned VectorSize : Stub.Arch.conventions().VectorSizes)
    Analysis(Stub, VectorSize);
}

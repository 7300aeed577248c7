// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Library functions that move or fill memory see only bytes. Where a call's
// arguments show what those bytes are, the protected values are fixed up after
// it; where they show that but not how many, it is scanned or refused.

#include "CGRegVault.h"
#include "CodeGenFunction.h"
#include "Errors.h"
#include "Layouts.h"
#include "LibraryFunctions.h"
#include "Origins.h"
#include "Scans.h"
#include "Sizes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/RegVault/Marks.h"

using namespace clang;
using namespace clang::regvault;
using llvm::regvault::Fixup;

namespace {

constexpr char Instrumented[] = "another sanitizer's checks come in between";

class LibraryCall {
public:
  LibraryCall(CodeGenFunction &CGF, const CallExpr *Call,
              const LibraryFunction &Function)
      : CGF(CGF), Context(CGF.getContext()), Call(Call), Function(Function) {}

  void fix();
  llvm::CallBase *emitted() const;

private:
  /// What an argument points to, under its conversions to bytes.
  struct Side {
    QualType Element;
    Origin::Kind Stored = Origin::Unknown;
    unsigned Contents = 0;
    /// A function pointer that is no array element, so has other neighbours.
    bool IsLone = false;
  };

  Side sideOf(int Position) const;
  bool handleOverrun();
  void checkComparison() const;
  void fixCopy();
  void fixFill();
  void fixSort();
  void request(Fixup Action, const Side &Typed, bool IsAligned);
  void scan() const;
  void scanOrRefuse(QualType Element, const Twine &Problem);
  const Expr *argument(int Position) const {
    return Position < 0 ? nullptr : Call->getArg(Position);
  }
  llvm::Value *operand(int Position) const;
  llvm::Value *bytesWritten(std::optional<uint64_t> Known) const;
  void refuse(QualType Element, const Twine &Problem) const;

  CodeGenFunction &CGF;
  ASTContext &Context;
  const CallExpr *Call;
  const LibraryFunction &Function;
  bool NeedsScan = false;
};

} // namespace

static const LibraryFunction *identify(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !Callee->getIdentifier())
    return nullptr;
  const LibraryFunction *Found = findLibraryFunction(Callee->getName());
  if (!Found || Call->getNumArgs() < 2 ||
      int(Call->getNumArgs()) <=
          std::max({Found->To, Found->From, Found->Size}))
    return nullptr;
  // A program's own function of that name, with typed parameters, is not ours.
  int Pointer = Found->To == Result ? Found->From : Found->To;
  if (Pointer != None && !Call->getArg(Pointer)->getType()->isVoidPointerType())
    return nullptr;
  return Found;
}

LibraryCall::Side LibraryCall::sideOf(int Position) const {
  if (Position < 0)
    return {};
  const Expr *Pointer = underBytes(Call->getArg(Position));
  if (!Pointer->getType()->isPointerType())
    return {};
  QualType Element =
      Context.getBaseElementType(Pointer->getType()->getPointeeType());
  if (Element->isCharType() || Element->isIncompleteType() ||
      Element->isFunctionType())
    return {};
  if (storedAs(Context, Element) == Origin::Unknown)
    return {Element, Origin::Unknown, contentsOf(Context, Element)};
  Origin Found = originOfPointee(Context, Pointer);
  if (Found.Stored != Origin::Encrypted)
    return {Element, Origin::Clear};
  bool Bound = Layouts::current()->functionPointer().isBound();
  return {Element, Origin::Encrypted, HoldsFunction | (Bound ? HoldsBound : 0u),
          Found.Declaration && !Found.Declaration->getType()->isArrayType()};
}

/// Arguments are evaluated first, so the call is the last one emitted.
llvm::CallBase *LibraryCall::emitted() const {
  for (llvm::BasicBlock *Block = CGF.Builder.GetInsertBlock(); Block;
       Block = Block->getSinglePredecessor())
    for (llvm::Instruction &I : llvm::reverse(*Block))
      if (auto *Emitted = dyn_cast<llvm::CallBase>(&I))
        if (const llvm::Function *Callee = Emitted->getCalledFunction();
            !Callee || !Callee->isIntrinsic() || isa<llvm::MemIntrinsic>(I))
          return Emitted;
  return nullptr;
}

llvm::Value *LibraryCall::operand(int Position) const {
  llvm::CallBase *Emitted = emitted();
  if (Position == Result)
    return Emitted;
  if (isa<llvm::MemIntrinsic>(Emitted))
    return Emitted->getArgOperand(Position == Function.To     ? 0
                                  : Position == Function.From ? 1
                                                              : 2);
  // pass_object_size adds an argument after its parameter.
  return Emitted->getArgOperand(
      Position +
      llvm::count_if(Call->getDirectCallee()->parameters().take_front(Position),
                     [](const ParmVarDecl *Parameter) {
                       return Parameter->hasAttr<PassObjectSizeAttr>();
                     }));
}

void LibraryCall::refuse(QualType Element, const Twine &Problem) const {
  deferError(Call->getExprLoc(),
             "'" + Function.Name + "' would leave the protected values in '" +
                 Element.getUnqualifiedType().getAsString() +
                 "' unreadable: " + Problem);
}

llvm::Value *LibraryCall::bytesWritten(std::optional<uint64_t> Known) const {
  CodeGen::CGBuilderTy &B = CGF.Builder;
  llvm::Value *Bytes =
      Known ? B.getInt64(*Known)
            : B.CreateZExtOrTrunc(operand(Function.Size), CGF.Int64Ty);
  if (Function.Count != None)
    Bytes = B.CreateMul(
        Bytes, B.CreateZExtOrTrunc(operand(Function.Count), CGF.Int64Ty));
  if (Function.To != Result)
    return Bytes;
  return B.CreateSelect(B.CreateIsNull(operand(Result)), B.getInt64(0), Bytes);
}

/// The scan comes last, since it would hide the call from emitted().
void LibraryCall::scan() const {
  // A function that is built on another is fixed up once, by its own caller.
  const auto *Caller = dyn_cast_or_null<FunctionDecl>(CGF.CurCodeDecl);
  if (Caller && Caller->getIdentifier() &&
      findLibraryFunction(Caller->getName()))
    return;
  if (!emitted())
    return refuse(typeUnderBytes(argument(Function.From)), Instrumented);
  emitScan(CGF, operand(Function.To), operand(Function.From),
           bytesWritten(std::nullopt));
}

/// A scan finds function pointers, but cannot tell __rand__ values.
void LibraryCall::scanOrRefuse(QualType Element, const Twine &Problem) {
  if (Function.Does == Effect::Copy && canScan(Context) &&
      !(contentsOf(Context, Element) & HoldsData))
    NeedsScan = true;
  else
    refuse(Element, Problem);
}

void LibraryCall::request(Fixup Action, const Side &Typed, bool IsAligned) {
  if (!emitted())
    return refuse(Typed.Element, Instrumented);
  CodeGen::CGBuilderTy &B = CGF.Builder;
  Layouts &Known = *Layouts::current();
  llvm::Value *To = operand(Function.To);
  bool IsArray =
      llvm::any_of(std::array{Function.Size, Function.Count}, [&](int Factor) {
        return Factor != None &&
               coversWholeElements(Context, argument(Factor), Typed.Element);
      });
  uint64_t Size = Context.getTypeSizeInChars(Typed.Element).getQuantity();
  std::optional<uint64_t> Total =
      knownSize(Context, Call->getArg(Function.Size));
  bool IsAtMostOne = Function.Count == None && Total && *Total <= Size;
  llvm::Value *Bytes = bytesWritten(IsAtMostOne ? Total : std::nullopt);

  llvm::Align Alignment =
      Context.getTypeAlignInChars(Typed.Element).getAsAlign();
  if (auto *Intrinsic = dyn_cast<llvm::MemIntrinsic>(emitted()))
    Alignment = Intrinsic->getDestAlign().valueOrOne();
  else if (!IsAligned && Function.To != Result)
    Alignment = llvm::Align(1);
  bool Moves = Action == Fixup::Rekey || Action == Fixup::Unseal;
  llvm::Value *From = Moves ? operand(Function.From) : To;
  auto Emit = [&](Layout Element, uint64_t Offset, llvm::Value *Length) {
    if (Element)
      llvm::regvault::FixupRequest{Action,
                                   B.CreatePtrAdd(To, B.getInt64(Offset)),
                                   llvm::commonAlignment(Alignment, Offset),
                                   B.CreatePtrAdd(From, B.getInt64(Offset)),
                                   Length,
                                   Element}
          .emit(B);
  };

  const RecordDecl *Record = Typed.Element->getAsRecordDecl();
  Layout Contents = Record ? Known.of(Typed.Element) : Known.functionPointer();
  if (!IsAtMostOne && Record && Record->hasFlexibleArrayMember()) {
    const FieldDecl *Tail =
        *std::next(Record->field_begin(), Record->getNumFields() - 1);
    if (contentsOf(Tail) && !Tail->getType()->isArrayType())
      return scanOrRefuse(Typed.Element, "it ends in a nested flexible array");
    NeedsScan |= Action == Fixup::Rekey && canScan(Context) &&
                 Context.getBaseElementType(Tail->getType())->isIntegerType();
    uint64_t Header = Context.getFieldOffset(Tail) / Context.getCharWidth();
    Emit(Contents, 0,
         B.CreateBinaryIntrinsic(llvm::Intrinsic::umin, Bytes,
                                 B.getInt64(Size)));
    if (contentsOf(Tail))
      Emit(Known.of(Context.getBaseElementType(Tail->getType())), Header,
           B.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, Bytes,
                                   B.getInt64(Header)));
  } else if (IsAtMostOne || (Record ? IsArray : !Typed.IsLone)) {
    Emit(Contents, 0, Bytes);
  } else if (Function.Does != Effect::Fill || Typed.Contents & HoldsData) {
    // A fill of function pointers alone is poison, and no use in either form.
    const char *Problem = Record
                              ? "write the size as a multiple of its sizeof, "
                                "so that it is clear how many there are"
                              : "the size goes beyond the function pointer";
    if (Action == Fixup::Rekey)
      scanOrRefuse(Typed.Element, Problem);
    else
      refuse(Typed.Element, Problem);
  }
}

void LibraryCall::fixCopy() {
  Side To = sideOf(Function.To), From = sideOf(Function.From);
  Side Typed = To.Contents ? To : From;
  Typed.IsLone = To.IsLone || From.IsLone;
  bool IsAligned = !To.Element.isNull();
  if (To.Stored == Origin::Encrypted && From.Stored == Origin::Clear)
    return request(Fixup::Seal, Typed, IsAligned);
  if (To.Stored == Origin::Clear && From.Stored == Origin::Encrypted)
    return request(Fixup::Unseal, Typed, IsAligned);
  if (!((To.Contents | From.Contents) & HoldsBound)) {
    NeedsScan =
        canScan(Context) &&
        mayHidePointers(Context,
                        {argument(Function.To), argument(Function.From),
                         argument(Function.Size), argument(Function.Count)});
    return;
  }
  bool SameKind = To.Element.isNull() || From.Element.isNull() ||
                  Context.hasSameUnqualifiedType(To.Element, From.Element) ||
                  (To.Stored == Origin::Encrypted && From.Stored == To.Stored);
  // Reading the stored words out as integers need not be a move.
  if (!SameKind && !To.Contents && !To.Element->isRecordType()) {
    NeedsScan = canScan(Context);
    return;
  }
  if (!SameKind && (From.Element->isRecordType() || From.Contents))
    return scanOrRefuse(Typed.Element, "the two sides have different types");
  NeedsScan = movesUnionPointers(Context, Typed.Element);
  if (NeedsScan && !canScan(Context))
    return refuse(Typed.Element, "some are in a union; copy the member in use");
  request(Fixup::Rekey, Typed, IsAligned);
}

void LibraryCall::fixFill() {
  Side To = sideOf(Function.To);
  if (Function.To == Result &&
      Context.getLangOpts().Sanitize.has(SanitizerKind::RegVaultData)) {
    To.Element = allocatedType(
        Context, Call, CGF.CurCodeDecl ? CGF.CurCodeDecl->getBody() : nullptr);
    To.Contents = contentsOf(Context, To.Element);
  }
  if (!To.Contents)
    return;
  bool Zeroes = Function.From == None ||
                knownSize(Context, Call->getArg(Function.From)) == 0;
  if (To.Contents & (Zeroes ? HoldsData : HoldsSlots))
    request(Zeroes ? Fixup::SealZero : Fixup::Seal, To, true);
}

bool LibraryCall::handleOverrun() {
  if (Function.To == Result)
    return false;
  const FieldDecl *Reached = overrunField(
      Context, Call->getArg(Function.To), Call->getArg(Function.Size),
      Function.Does == Effect::Fill ? HoldsData : HoldsBound);
  if (Reached)
    scanOrRefuse(Context.getCanonicalTagType(Reached->getParent()),
                 "it runs on from one member into '" + Reached->getName() +
                     "'");
  return Reached;
}

/// With a cast to bytes, the program says that it wants the stored bytes.
void LibraryCall::checkComparison() const {
  for (int Position : {Function.To, Function.From})
    if (!(sideOf(Position).Contents & HoldsBound) ||
        isa<ExplicitCastExpr>(Call->getArg(Position)->IgnoreParenImpCasts()))
      return;
  deferError(
      Call->getExprLoc(),
      "'" + Function.Name + "' would find equal values of '" +
          sideOf(Function.To).Element.getUnqualifiedType().getAsString() +
          "' different, since they are bound to their addresses; compare "
          "members");
}

void LibraryCall::fixSort() {
  // The kernel's sort() takes a swap function, which can copy by assignment.
  constexpr unsigned SwapPosition = 4;
  bool TakesSwap =
      !Function.Name.starts_with("q") && Call->getNumArgs() > SwapPosition;
  Side Sorted = sideOf(Function.To);
  if (!(Sorted.Contents & HoldsBound) ||
      (TakesSwap && !argument(SwapPosition)
                         ->isNullPointerConstant(
                             Context, Expr::NPC_ValueDependentIsNotNull)))
    return;
  if (TakesSwap && !(Sorted.Contents & HoldsData) && emitted())
    if (llvm::Constant *Swap = scanningSwap(CGF, Function.Name))
      return emitted()->setArgOperand(SwapPosition, Swap);
  refuse(Sorted.Element, "it moves them as bytes; sort pointers instead, or "
                         "use __rand_movable__");
}

void LibraryCall::fix() {
  if (Function.Does == Effect::Compare)
    return checkComparison();
  if (Function.Does == Effect::Shuffle)
    return fixSort();
  if (!handleOverrun())
    Function.Does == Effect::Copy ? fixCopy() : fixFill();
  if (NeedsScan && canScan(Context))
    scan();
}

void regvault::fixLibraryCall(CodeGenFunction &CGF, const CallExpr *Call) {
  if (!Layouts::current() || !CGF.HaveInsertPoint())
    return;
  const LibraryFunction *Function = identify(Call);
  if (!Function)
    return warnOfOpaqueCall(CGF, Call);
  LibraryCall Found(CGF, Call, *Function);
  llvm::CallBase *Placeholder =
      Function->Name == RekeyOnly ? Found.emitted() : nullptr;
  Found.fix();
  if (Placeholder)
    Placeholder->eraseFromParent();
}

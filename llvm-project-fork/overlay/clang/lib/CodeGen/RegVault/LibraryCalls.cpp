// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Library functions that move or fill memory see only bytes. Where a call's
// arguments show what those bytes are, the protected values are fixed up after
// it; where they show that but not how many, the call is refused.

#include "CGRegVault.h"
#include "CodeGenFunction.h"
#include "Errors.h"
#include "Layouts.h"
#include "Origins.h"
#include "Sizes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/RegVault/Marks.h"

using namespace clang;
using namespace clang::regvault;
using llvm::regvault::Fixup;

namespace {

enum class Effect : uint8_t { Copy, Fill, Shuffle, Compare };

constexpr int None = -1, Result = -2;

/// The positions of a function's operands. Bytes are Size, times Count if any.
struct LibraryFunction {
  llvm::StringLiteral Name;
  Effect Does;
  int To, From, Size, Count = None;
};

constexpr LibraryFunction LibraryFunctions[] = {
    {"memcpy", Effect::Copy, 0, 1, 2},
    {"memcpy_inline", Effect::Copy, 0, 1, 2},
    {"mempcpy", Effect::Copy, 0, 1, 2},
    {"memmove", Effect::Copy, 0, 1, 2},
    {"bcopy", Effect::Copy, 1, 0, 2},
    {"realloc", Effect::Copy, Result, 0, 1},
    {"reallocarray", Effect::Copy, Result, 0, 2, 1},
    {"krealloc", Effect::Copy, Result, 0, 1},
    {"krealloc_array", Effect::Copy, Result, 0, 2, 1},
    {"kvrealloc", Effect::Copy, Result, 0, 1},
    {"kmemdup", Effect::Copy, Result, 0, 1},
    {"kmemdup_array", Effect::Copy, Result, 0, 2, 1},
    {"kvmemdup", Effect::Copy, Result, 0, 1},
    // From is the byte to fill with.
    {"memset", Effect::Fill, 0, 1, 2},
    {"memset_inline", Effect::Fill, 0, 1, 2},
    {"bzero", Effect::Fill, 0, None, 1},
    {"explicit_bzero", Effect::Fill, 0, None, 1},
    {"calloc", Effect::Fill, Result, None, 1, 0},
    {"memcmp", Effect::Compare, 0, 1, 2},
    {"bcmp", Effect::Compare, 0, 1, 2},
    {"qsort", Effect::Shuffle, 0, None, None},
    {"qsort_r", Effect::Shuffle, 0, None, None},
    {"sort", Effect::Shuffle, 0, None, None},
    {"sort_r", Effect::Shuffle, 0, None, None},
};

/// What regvault_rekey() in <regvault.h> calls. Nothing defines it.
constexpr LibraryFunction RekeyOnly = {"regvault_rekey", Effect::Copy, 0, 1, 2};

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
  bool refuseOverrun() const;
  void checkComparison() const;
  void fixCopy();
  void fixFill();
  void request(Fixup Action, const Side &Typed, bool IsAligned);
  llvm::Value *operand(int Position) const;
  void refuse(QualType Element, const Twine &Problem) const;

  CodeGenFunction &CGF;
  ASTContext &Context;
  const CallExpr *Call;
  const LibraryFunction &Function;
};

} // namespace

static const LibraryFunction *identify(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !Callee->getIdentifier())
    return nullptr;
  StringRef Name = Callee->getName();
  Name.consume_front("__builtin_");
  Name.consume_front("__");
  Name.consume_back("_chk");
  Name.consume_back("_noprof");
  if (Name == RekeyOnly.Name)
    return &RekeyOnly;
  const auto *Found = llvm::find_if(
      LibraryFunctions, [&](const auto &Each) { return Each.Name == Name; });
  if (Found == std::end(LibraryFunctions) || Call->getNumArgs() < 2 ||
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
  const Expr *Pointer = Call->getArg(Position)->IgnoreParens();
  auto IsBytes = [](QualType T) { return T->isVoidType() || T->isCharType(); };
  while (Pointer->getType()->isPointerType() &&
         IsBytes(Pointer->getType()->getPointeeType()) &&
         isa<CastExpr>(Pointer))
    Pointer = cast<CastExpr>(Pointer)->getSubExpr()->IgnoreParens();
  if (!Pointer->getType()->isPointerType())
    return {};
  QualType Element =
      Context.getBaseElementType(Pointer->getType()->getPointeeType());
  if (IsBytes(Element) || Element->isIncompleteType() ||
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

void LibraryCall::request(Fixup Action, const Side &Typed, bool IsAligned) {
  if (!emitted())
    return refuse(Typed.Element, "another sanitizer's checks come in between");
  CodeGen::CGBuilderTy &B = CGF.Builder;
  Layouts &Known = *Layouts::current();
  llvm::Value *To = operand(Function.To), *Bytes = nullptr;
  bool IsArray = false;
  for (int Factor : {Function.Size, Function.Count}) {
    if (Factor == None)
      continue;
    llvm::Value *Number = B.CreateZExtOrTrunc(operand(Factor), CGF.Int64Ty);
    Bytes = Bytes ? B.CreateMul(Bytes, Number) : Number;
    IsArray |=
        coversWholeElements(Context, Call->getArg(Factor), Typed.Element);
  }
  uint64_t Size = Context.getTypeSizeInChars(Typed.Element).getQuantity();
  std::optional<uint64_t> Total =
      knownSize(Context, Call->getArg(Function.Size));
  bool IsAtMostOne = Function.Count == None && Total && *Total <= Size;
  if (IsAtMostOne)
    Bytes = B.getInt64(*Total);
  if (Function.To == Result)
    Bytes = B.CreateSelect(B.CreateIsNull(To), B.getInt64(0), Bytes);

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
      return refuse(Typed.Element, "it ends in a nested flexible array");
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
    refuse(Typed.Element, Record
                              ? "write the size as a multiple of its sizeof, "
                                "so that it is clear how many there are"
                              : "the size goes beyond the function pointer");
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
  if (!((To.Contents | From.Contents) & HoldsBound))
    return;
  bool SameKind = To.Element.isNull() || From.Element.isNull() ||
                  Context.hasSameUnqualifiedType(To.Element, From.Element) ||
                  (To.Stored == Origin::Encrypted && From.Stored == To.Stored);
  // Reading the stored words out as integers is no move.
  if (!SameKind && !To.Contents && !To.Element->isRecordType())
    return;
  if (!SameKind && (From.Element->isRecordType() || From.Contents))
    return refuse(Typed.Element, "the two sides have different types");
  if (Typed.Contents & HoldsBoundInUnion)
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

bool LibraryCall::refuseOverrun() const {
  if (Function.To == Result)
    return false;
  const FieldDecl *Reached = overrunField(
      Context, Call->getArg(Function.To), Call->getArg(Function.Size),
      Function.Does == Effect::Fill ? HoldsData : HoldsBound);
  if (Reached)
    refuse(Context.getCanonicalTagType(Reached->getParent()),
           "it runs on from one member into '" + Reached->getName() + "'");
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

void LibraryCall::fix() {
  if (Function.Does == Effect::Compare)
    return checkComparison();
  if (Function.Does != Effect::Shuffle && refuseOverrun())
    return;
  if (Function.Does == Effect::Copy)
    return fixCopy();
  if (Function.Does == Effect::Fill)
    return fixFill();
  // The kernel's sort() takes a swap function, which can copy by assignment.
  bool Swaps = !Function.Name.starts_with("q") && Call->getNumArgs() > 4 &&
               !Call->getArg(4)->isNullPointerConstant(
                   Context, Expr::NPC_ValueDependentIsNotNull);
  if (Side Sorted = sideOf(Function.To); Sorted.Contents & HoldsBound && !Swaps)
    refuse(Sorted.Element,
           "it moves them as bytes; sort pointers instead, or use "
           "__rand_movable__");
}

void regvault::fixLibraryCall(CodeGenFunction &CGF, const CallExpr *Call) {
  if (!Layouts::current() || !CGF.HaveInsertPoint())
    return;
  const LibraryFunction *Function = identify(Call);
  if (!Function)
    return;
  LibraryCall Found(CGF, Call, *Function);
  Found.fix();
  if (Function == &RekeyOnly)
    Found.emitted()->eraseFromParent();
}

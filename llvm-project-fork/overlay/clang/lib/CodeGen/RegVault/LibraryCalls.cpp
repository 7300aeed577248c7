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
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/RegVault/Marks.h"

using namespace clang;
using namespace clang::regvault;
using llvm::regvault::Fixup;

namespace {

enum class Effect : uint8_t { Copy, Fill, Shuffle };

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
  };

  Side sideOf(int Position) const;
  QualType typeInSize() const;
  void fixCopy();
  void fixFill();
  void request(Fixup Action, QualType Element, Layout Contents, bool IsAligned);
  bool coversWholeElements(const Expr *Size, QualType Element) const;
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
  if (originOfPointee(Context, Pointer).Stored != Origin::Encrypted)
    return {Element, Origin::Clear};
  bool Bound = Layouts::current()->functionPointer().isBound();
  return {Element, Origin::Encrypted,
          HoldsFunction | (Bound ? HoldsBound : 0u)};
}

static bool isModified(const Stmt *Code, const VarDecl *Variable) {
  if (const auto *Read = dyn_cast<ImplicitCastExpr>(Code);
      Read && Read->getCastKind() == CK_LValueToRValue &&
      isa<DeclRefExpr>(Read->getSubExpr()->IgnoreParens()))
    return false;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Code))
    return Reference->getDecl() == Variable;
  return llvm::any_of(Code->children(), [&](const Stmt *Child) {
    return Child && isModified(Child, Variable);
  });
}

/// Looks through local variables that keep their first value.
static const Expr *definitionOf(const Expr *Size) {
  Size = Size->IgnoreParenCasts();
  const auto *Reference = dyn_cast<DeclRefExpr>(Size);
  const auto *Variable =
      Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->getInit() ||
      Variable->getInit()->getSourceRange().fullyContains(
          Size->getSourceRange()))
    return Size;
  const Stmt *Body = cast<Decl>(Variable->getDeclContext())->getBody();
  bool IsFixed = Variable->getType().isConstQualified() ||
                 (Body && !isModified(Body, Variable));
  return IsFixed ? definitionOf(Variable->getInit()) : Size;
}

static QualType measuredType(const ASTContext &Context, const Expr *Size) {
  const auto *Query = dyn_cast<UnaryExprOrTypeTraitExpr>(Size);
  return Query && Query->getKind() == UETT_SizeOf
             ? Context.getBaseElementType(Query->getTypeOfArgument())
             : QualType();
}

bool LibraryCall::coversWholeElements(const Expr *Size,
                                      QualType Element) const {
  Size = definitionOf(Size);
  auto Covers = [&](const Expr *E) { return coversWholeElements(E, Element); };
  if (QualType Measured = measuredType(Context, Size); !Measured.isNull())
    return Context.hasSameUnqualifiedType(Measured, Element);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Size))
    return Covers(Choice->getTrueExpr()) && Covers(Choice->getFalseExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(Size)) {
    if (Binary->getOpcode() == BO_Mul)
      return Covers(Binary->getLHS()) || Covers(Binary->getRHS());
    return Binary->isAdditiveOp() && Covers(Binary->getLHS()) &&
           Covers(Binary->getRHS());
  }
  const auto *Literal = dyn_cast<IntegerLiteral>(Size);
  return Literal && !Literal->getValue().urem(
                        Context.getTypeSizeInChars(Element).getQuantity());
}

/// The T of calloc(n, sizeof(T)), in any order of the factors.
QualType LibraryCall::typeInSize() const {
  SmallVector<const Expr *> Terms(Call->arguments());
  while (!Terms.empty()) {
    const Expr *Term = definitionOf(Terms.pop_back_val());
    QualType Measured = measuredType(Context, Term);
    if (!Measured.isNull() && contentsOf(Context, Measured) & HoldsData)
      return Measured;
    if (const auto *Binary = dyn_cast<BinaryOperator>(Term))
      Terms.append({Binary->getRHS(), Binary->getLHS()});
  }
  return {};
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

void LibraryCall::request(Fixup Action, QualType Element, Layout Contents,
                          bool IsAligned) {
  if (!emitted())
    return refuse(Element, "another sanitizer's checks come in between");
  CodeGen::CGBuilderTy &B = CGF.Builder;
  auto Number = [&](int Position) {
    return B.CreateZExtOrTrunc(operand(Position), CGF.Int64Ty);
  };
  llvm::Value *Bytes = Number(Function.Size);
  bool IsArray = coversWholeElements(Call->getArg(Function.Size), Element);
  if (Function.Count != None) {
    Bytes = B.CreateMul(Bytes, Number(Function.Count));
    IsArray |= coversWholeElements(Call->getArg(Function.Count), Element);
  }

  uint64_t Size = Context.getTypeSizeInChars(Element).getQuantity();
  const RecordDecl *Record = Element->getAsRecordDecl();
  Expr::EvalResult Known;
  if (Function.Count == None &&
      definitionOf(Call->getArg(Function.Size))
          ->EvaluateAsInt(Known, Context) &&
      Known.Val.getInt().getZExtValue() <= Size) {
    Bytes = B.getInt64(Known.Val.getInt().getZExtValue());
  } else if (Record && Record->hasFlexibleArrayMember()) {
    const FieldDecl *Tail =
        *std::next(Record->field_begin(), Record->getNumFields() - 1);
    if (contentsOf(Tail) & (Action == Fixup::Rekey ? HoldsBound : HoldsData))
      return refuse(Element,
                    "it ends in a flexible array; handle the header and "
                    "the array separately");
    Bytes =
        B.CreateBinaryIntrinsic(llvm::Intrinsic::umin, Bytes, B.getInt64(Size));
  } else if (!IsArray && Record) {
    // Poisoned function pointers are no use in either form.
    if (Function.Does == Effect::Fill && Contents && !Contents.holdsData())
      return;
    return refuse(Element,
                  "write the size as a multiple of its sizeof, so that "
                  "it is clear how many there are");
  }
  if (!Contents)
    return;

  llvm::Value *To = operand(Function.To);
  if (Function.To == Result)
    Bytes = B.CreateSelect(B.CreateIsNull(To), B.getInt64(0), Bytes);
  bool Moves = Action == Fixup::Rekey || Action == Fixup::Unseal;
  llvm::Align Alignment = Context.getTypeAlignInChars(Element).getAsAlign();
  if (auto *Intrinsic = dyn_cast<llvm::MemIntrinsic>(emitted()))
    Alignment = Intrinsic->getDestAlign().valueOrOne();
  else if (!IsAligned && Function.To != Result)
    Alignment = llvm::Align(1);
  llvm::regvault::FixupRequest{Action,    To,
                               Alignment, Moves ? operand(Function.From) : To,
                               Bytes,     Contents}
      .emit(B);
}

void LibraryCall::fixCopy() {
  Side To = sideOf(Function.To), From = sideOf(Function.From);
  const Side &Typed = To.Contents ? To : From;
  Layouts &Known = *Layouts::current();
  bool IsAligned = !To.Element.isNull();
  if (To.Stored == Origin::Encrypted && From.Stored == Origin::Clear)
    return request(Fixup::Seal, To.Element, Known.functionPointer(), IsAligned);
  if (To.Stored == Origin::Clear && From.Stored == Origin::Encrypted)
    return request(Fixup::Unseal, To.Element, Known.functionPointer(),
                   IsAligned);
  if (!((To.Contents | From.Contents) & HoldsBound))
    return;
  if (Typed.Stored == Origin::Encrypted && To.Stored == From.Stored)
    return request(Fixup::Rekey, To.Element, Known.functionPointer(),
                   IsAligned);
  if (!To.Element.isNull() && !From.Element.isNull() &&
      !Context.hasSameUnqualifiedType(To.Element, From.Element)) {
    // Reading the stored words out as integers is no move.
    if (!To.Contents && !To.Element->isRecordType())
      return;
    if (From.Element->isRecordType() || From.Contents)
      return refuse(Typed.Element, "the two sides have different types");
  }
  if (Typed.Contents & HoldsBoundInUnion)
    return refuse(Typed.Element, "some are in a union; copy the member in use");
  request(Fixup::Rekey, Typed.Element,
          Typed.Stored == Origin::Encrypted ? Known.functionPointer()
                                            : Known.of(Typed.Element),
          IsAligned);
}

void LibraryCall::fixFill() {
  Side To = sideOf(Function.To);
  if (Function.To == Result) {
    To.Element = typeInSize();
    To.Contents = To.Element.isNull() ? 0 : HoldsData;
  }
  Expr::EvalResult Byte;
  bool Zeroes = Function.From == None ||
                (Call->getArg(Function.From)->EvaluateAsInt(Byte, Context) &&
                 Byte.Val.getInt().isZero());
  if (!(To.Contents & (Zeroes ? HoldsData : HoldsSlots)))
    return;
  Layouts &Known = *Layouts::current();
  Layout Contents = To.Stored == Origin::Encrypted ? Known.functionPointer()
                                                   : Known.of(To.Element);
  if (Contents || To.Contents & HoldsData)
    request(Zeroes ? Fixup::SealZero : Fixup::Seal, To.Element, Contents, true);
}

void LibraryCall::fix() {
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

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Code that gets a `fn *` decrypts, and code that gets a `void **` does not, so
// an address must not pass from one kind to the other. The address of __rand__
// data is followed by the passes, except into constants, which are checked
// here.

#include "CGRegVault.h"
#include "Errors.h"
#include "Layouts.h"
#include "Origins.h"
#include "clang/AST/Expr.h"
#include "clang/AST/RegVaultUnions.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/NoSanitizeList.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace clang::regvault;

namespace {

class PointerChecker {
public:
  PointerChecker(const ASTContext &Context, QualType Returned)
      : Context(Context), Returned(Returned) {}

  void checkCode(const Stmt *Root);
  void checkFlow(const Expr *Pointer, QualType Destination,
                 bool IsForeign = false);

private:
  void checkNode(const Stmt *Node);
  void checkList(const InitListExpr *List);
  void checkCall(const CallExpr *Call);
  void checkCast(const CastExpr *Cast);
  void refuse(const Expr *Pointer, Origin Found, const Twine &Destination);

  const ASTContext &Context;
  QualType Returned;
};

} // namespace

/// The __rand__ declaration that Value is, or is computed from, the address of.
static const DeclaratorDecl *randAddressIn(const ASTContext &Context,
                                           const Expr *Value) {
  const Expr *Pointer = Value->IgnoreParens();
  while (!Pointer->getType()->isPointerType() && isa<CastExpr>(Pointer))
    Pointer = cast<CastExpr>(Pointer)->getSubExpr()->IgnoreParens();
  Origin Found =
      Pointer->isPRValue() ? originOfPointee(Context, Pointer) : Origin();
  // The hand-written offsetof is a plain number.
  Expr::EvalResult Number;
  if (Found.Stored != Origin::Data || Value->EvaluateAsInt(Number, Context))
    return nullptr;
  return Found.Declaration;
}

static void refuseRandAddress(const ASTContext &Context, const Expr *Value) {
  if (const DeclaratorDecl *D = randAddressIn(Context, Value))
    deferError(Value->getExprLoc(),
               "'" + slotName(D) +
                   "' is __rand__, but its address is kept in a pointer, where "
                   "it would not be decrypted; copy the value");
}

bool regvault::foldingLosesMark(const ValueDecl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable || !Variable->getType().isConstQualified() ||
      !D->getASTContext().getLangOpts().Sanitize.has(
          SanitizerKind::RegVaultData))
    return false;
  const Expr *Value = Variable->getAnyInitializer();
  return Value && randAddressIn(D->getASTContext(), Value);
}

void PointerChecker::refuse(const Expr *Pointer, Origin Found,
                            const Twine &Destination) {
  const DeclaratorDecl *D = Found.Declaration;
  std::string Subject = D ? "'" + slotName(D) + "'" : "what this points to";
  std::string Advice = "copy it through a variable";
  if (Found.Stored == Origin::Clear) {
    Advice += ", or mark the pointer's typedef __regvault_plain";
  } else if (D) {
    Advice += ", or mark it __regvault_plain";
    if (isa<FieldDecl>(D) || cast<VarDecl>(D)->hasGlobalStorage())
      Advice += std::string(" (ignorelist: ") +
                (isa<FieldDecl>(D) ? "type:" : "global:") + slotName(D) + ")";
  }
  deferError(Pointer->getExprLoc(),
             Subject +
                 (Found.Stored == Origin::Clear
                      ? " is stored in clear, but would be decrypted "
                      : " is an encrypted function pointer, but would not be "
                        "decrypted ") +
                 Destination + "; " + Advice);
}

static bool disagree(Origin::Kind A, Origin::Kind B) {
  return (A == Origin::Clear && B == Origin::Encrypted) ||
         (A == Origin::Encrypted && B == Origin::Clear);
}

/// The encrypted function pointer that a struct begins with, if Pointer is a
/// cast of that struct's address: a table of operations, walked as an array.
static const FieldDecl *leadingFunctionPointer(const Expr *Pointer) {
  QualType Type = Pointer->IgnoreParenCasts()->getType()->getPointeeType();
  const RecordDecl *Record = Type.isNull() ? nullptr : Type->getAsRecordDecl();
  if (!Record || Record->field_empty())
    return nullptr;
  const FieldDecl *First = *Record->field_begin();
  return isFunctionPointers(First->getType()) && contentsOf(First) ? First
                                                                   : nullptr;
}

void PointerChecker::checkFlow(const Expr *Pointer, QualType Destination,
                               bool IsForeign) {
  if (!Pointer || Destination.isNull() || !Destination->isPointerType())
    return;
  Origin::Kind Expected = storedAs(Context, Destination->getPointeeType());
  if (Expected == Origin::Unknown)
    return;
  Origin Found = originOfPointee(Context, Pointer);
  if (const FieldDecl *First = leadingFunctionPointer(Pointer);
      First && Destination->getPointeeType()->isVoidPointerType())
    Found = {Origin::Encrypted, First};
  if (IsForeign && Expected == Origin::Encrypted) {
    if (Found.Stored == Origin::Encrypted)
      refuse(Pointer, Found, "by a function from a system header");
  } else if (disagree(Found.Stored, Expected)) {
    refuse(Pointer, Found, "through '" + Destination.getAsString() + "'");
  }
}

void PointerChecker::checkList(const InitListExpr *List) {
  for (const Expr *Value : List->inits())
    if (Value)
      refuseRandAddress(Context, Value);
  if (const ArrayType *Array = Context.getAsArrayType(List->getType())) {
    for (const Expr *Value : List->inits())
      checkFlow(Value, Array->getElementType());
  } else if (const RecordDecl *Record = List->getType()->getAsRecordDecl()) {
    for (auto [Field, Value] : fieldsInitializedBy(Record, List))
      checkFlow(Value, Field->getType());
  }
}

/// Whether an inline function accesses its `void *` parameter as a word, as the
/// helpers behind atomic and per-CPU macros do.
static bool accessesAsWord(const FunctionDecl *Function, unsigned Index,
                           unsigned Depth = 4) {
  if (!Depth || !Function || !Function->hasBody(Function) ||
      !Function->isInlined() || Index >= Function->getNumParams() ||
      !Function->getParamDecl(Index)->getType()->isVoidPointerType())
    return false;
  auto IsParameter = [&](const Expr *E) {
    const auto *Reference = dyn_cast<DeclRefExpr>(E->IgnoreParenCasts());
    return Reference && Reference->getDecl() == Function->getParamDecl(Index);
  };
  SmallVector<const Stmt *> Pending = {Function->getBody()};
  while (!Pending.empty()) {
    const Stmt *Node = Pending.pop_back_val();
    if (!Node)
      continue;
    if (const auto *Cast = dyn_cast<CastExpr>(Node);
        Cast && Cast->getType()->isPointerType() && IsParameter(Cast) &&
        storedAs(Function->getASTContext(),
                 Cast->getType()->getPointeeType()) == Origin::Clear)
      return true;
    if (const auto *Call = dyn_cast<CallExpr>(Node))
      for (auto [Position, Argument] : llvm::enumerate(Call->arguments()))
        if (IsParameter(Argument) &&
            accessesAsWord(Call->getDirectCallee(), Position, Depth - 1))
          return true;
    llvm::append_range(Pending, Node->children());
  }
  return false;
}

void PointerChecker::checkCall(const CallExpr *Call) {
  // The atomic builtins access their operand on the spot.
  if (unsigned ID = Call->getBuiltinCallee();
      ID && !Context.BuiltinInfo.isPredefinedLibFunction(ID))
    return;
  QualType Callee = Call->getCallee()->getType()->getPointeeType();
  const auto *Prototype =
      Callee.isNull() ? nullptr : Callee->getAs<FunctionProtoType>();
  const FunctionDecl *Function = Call->getDirectCallee();
  bool IsForeign = Function && !Function->hasBody() &&
                   Context.getSourceManager().isInSystemHeader(
                       Function->getCanonicalDecl()->getLocation());
  for (auto [Index, Argument] : llvm::enumerate(Call->arguments())) {
    if (Origin Found = originOfPointee(Context, Argument);
        Found.Stored == Origin::Encrypted && accessesAsWord(Function, Index))
      refuse(Argument, Found, "by '" + Function->getName() + "'");
    checkFlow(Argument,
              Prototype && Index < Prototype->getNumParams()
                  ? Prototype->getParamType(Index)
                  : Argument->getType(),
              IsForeign);
  }
}

/// The field that Pointer points into, through casts, offsets and subscripts.
static const FieldDecl *bufferUnder(const Expr *Pointer) {
  const Expr *E = Pointer->IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return bufferUnder(Unary->getSubExpr());
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return bufferUnder(Subscript->getBase());
  if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
    return bufferUnder(Sum->getLHS());
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
}

void PointerChecker::checkCast(const CastExpr *Cast) {
  if (Cast->getCastKind() == CK_ToUnion &&
      isFunctionUnion(Cast->getTargetUnionField()->getParent()))
    deferError(Cast->getExprLoc(),
               "a cast to '" + Cast->getType().getAsString() +
                   "' would not encrypt the function pointer; write a "
                   "compound literal");
  QualType Contents = Cast->getType()->getPointeeType();
  if (Cast->getCastKind() != CK_BitCast || Contents.isNull() ||
      !(contentsOf(Context, Contents) & HoldsBound))
    return;
  if (const FieldDecl *Buffer = bufferUnder(Cast);
      Buffer && Context.getNoSanitizeList().containsType(
                    SanitizerKind::RegVaultFnptr, slotName(Buffer), "moved"))
    deferError(Cast->getExprLoc(),
               "'" + slotName(Buffer) +
                   "' moves as bytes, so it cannot hold '" +
                   Contents.getAsString() +
                   "', which is bound to its address; mark the function "
                   "pointers __regvault_plain");
}

void PointerChecker::checkNode(const Stmt *Node) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node)) {
    if (Binary->getOpcode() == BO_Assign)
      checkFlow(Binary->getRHS(), Binary->getLHS()->getType());
  } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
    checkCall(Call);
  } else if (const auto *List = dyn_cast<InitListExpr>(Node)) {
    checkList(List);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
    checkFlow(Return->getRetValue(), Returned);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        checkFlow(Variable->getInit(), Variable->getType());
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Node)) {
    Origin Other = originOfPointee(Context, Choice->getFalseExpr());
    if (disagree(originOfPointee(Context, Choice->getTrueExpr()).Stored,
                 Other.Stored))
      refuse(Choice->getFalseExpr(), Other, "like the other arm of '?:'");
  } else if (const auto *Cast = dyn_cast<CastExpr>(Node)) {
    checkCast(Cast);
  } else if (const auto *Atomic = dyn_cast<AtomicExpr>(Node)) {
    QualType Type = Atomic->getValueType();
    if (Type->isRecordType() && contentsOf(Context, Type) & HoldsBound)
      deferError(Atomic->getExprLoc(),
                 "an atomic operation would move '" + Type.getAsString() +
                     "' as bytes, and it is bound to its address");
  }
}

void PointerChecker::checkCode(const Stmt *Root) {
  SmallVector<const Stmt *, 64> Pending = {Root};
  while (!Pending.empty()) {
    const Stmt *Node = Pending.pop_back_val();
    if (const auto *E = dyn_cast_or_null<Expr>(Node))
      Node = E->IgnoreParens();
    if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
      continue;
    checkNode(Node);
    size_t First = Pending.size();
    if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
      // Static variables are checked when they are emitted.
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasLocalStorage())
          Pending.push_back(Variable->getInit());
    } else {
      llvm::append_range(Pending, Node->children());
    }
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

void regvault::checkPointers(const FunctionDecl *Function) {
  PointerChecker(Function->getASTContext(), Function->getReturnType())
      .checkCode(Function->getBody());
}

void regvault::checkPointers(const VarDecl *Static) {
  const Expr *Value = Static->getAnyInitializer();
  if (!Value)
    return;
  PointerChecker Checker(Static->getASTContext(), QualType());
  if (!Static->isStaticLocal())
    Checker.checkFlow(Value, Static->getType());
  refuseRandAddress(Static->getASTContext(), Value);
  Checker.checkCode(Value);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Sizes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/RegVault.h"

using namespace clang;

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

bool regvault::coversWholeElements(const ASTContext &Context, const Expr *Size,
                                   QualType Element) {
  Size = definitionOf(Size);
  auto Covers = [&](const Expr *E) {
    return coversWholeElements(Context, E, Element);
  };
  if (QualType Measured = measuredType(Context, Size); !Measured.isNull())
    return Context.hasSameUnqualifiedType(Measured, Element);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Size))
    return Covers(Choice->getTrueExpr()) && Covers(Choice->getFalseExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(Size)) {
    if (Binary->getOpcode() == BO_Mul)
      return Covers(Binary->getLHS()) || Covers(Binary->getRHS());
    auto CoversAsTerm = [&](const Expr *E) {
      return !isa<IntegerLiteral>(definitionOf(E)) && Covers(E);
    };
    return Binary->isAdditiveOp() && CoversAsTerm(Binary->getLHS()) &&
           CoversAsTerm(Binary->getRHS());
  }
  const auto *Literal = dyn_cast<IntegerLiteral>(Size);
  return Literal && !Literal->getValue().urem(
                        Context.getTypeSizeInChars(Element).getQuantity());
}

std::optional<uint64_t> regvault::knownSize(const ASTContext &Context,
                                            const Expr *Size) {
  Expr::EvalResult Known;
  if (!definitionOf(Size)->EvaluateAsInt(Known, Context))
    return std::nullopt;
  return Known.Val.getInt().getLimitedValue();
}

bool regvault::measuresBound(const ASTContext &Context, const Expr *Size) {
  Size = definitionOf(Size);
  if (QualType Measured = measuredType(Context, Size); !Measured.isNull())
    return contentsOf(Context, Measured) & HoldsBound;
  return isa<BinaryOperator, CallExpr>(Size) &&
         llvm::any_of(Size->children(), [&](const Stmt *Operand) {
           return measuresBound(Context, cast<Expr>(Operand));
         });
}

const MemberExpr *regvault::addressedMember(const Expr *Pointer) {
  const Expr *Object = Pointer->IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Object);
      Address && Address->getOpcode() == UO_AddrOf)
    Object = Address->getSubExpr()->IgnoreParens();
  else if (!Object->getType()->isArrayType())
    return nullptr;
  return dyn_cast<MemberExpr>(Object);
}

const FieldDecl *regvault::overrunField(const ASTContext &Context,
                                        const Expr *Pointer, const Expr *Size,
                                        unsigned Contents) {
  const MemberExpr *Member = addressedMember(Pointer);
  const auto *First =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!First || !(traitsOf(First->getParent()) & Contents))
    return nullptr;
  uint64_t Start = Context.getFieldOffset(First);
  uint64_t Bytes = knownSize(Context, Size).value_or(0);
  for (const FieldDecl *Field : First->getParent()->fields())
    if (uint64_t At = Context.getFieldOffset(Field);
        At > Start && (At - Start) / Context.getCharWidth() < Bytes &&
        contentsOf(Field) & Contents)
      return Field;
  return nullptr;
}

static const CastExpr *conversionOf(const Expr *Value, const Stmt *Code) {
  if (const auto *Cast = dyn_cast<CastExpr>(Code);
      Cast && Cast->getSubExpr()->IgnoreParens() == Value)
    return Cast;
  for (const Stmt *Child : Code->children())
    if (const CastExpr *Found = Child ? conversionOf(Value, Child) : nullptr)
      return Found;
  return nullptr;
}

QualType regvault::allocatedType(const ASTContext &Context,
                                 const CallExpr *Call, const Stmt *Body) {
  const CastExpr *Conversion = Body ? conversionOf(Call, Body) : nullptr;
  if (Conversion && Conversion->getType()->isPointerType() &&
      !Conversion->getType()->isVoidPointerType())
    return Context.getBaseElementType(Conversion->getType()->getPointeeType());
  SmallVector<const Expr *> Factors(Call->arguments());
  while (!Factors.empty()) {
    const Expr *Factor = definitionOf(Factors.pop_back_val());
    if (QualType Measured = measuredType(Context, Factor); !Measured.isNull())
      return Measured;
    if (const auto *Product = dyn_cast<BinaryOperator>(Factor);
        Product && Product->getOpcode() == BO_Mul)
      Factors.append({Product->getRHS(), Product->getLHS()});
  }
  return Context.VoidTy;
}

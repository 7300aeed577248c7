// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Origins.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;
using namespace clang::regvault;

Origin::Kind regvault::storedAs(const ASTContext &Context, QualType Type) {
  if (isFunctionPointers(Type))
    return contentsOf(Context, Type) ? Origin::Encrypted : Origin::Clear;
  Type = Context.getBaseElementType(Type).getAtomicUnqualifiedType();
  bool IsWord = Type->isPointerType() ||
                (Type->isIntegerType() && !Type->isIncompleteType() &&
                 Context.getTypeSize(Type) == 64);
  return IsWord ? Origin::Clear : Origin::Unknown;
}

static Origin originOfDeclaration(const ValueDecl *Named) {
  if (!isa<FieldDecl, VarDecl>(Named))
    return {};
  const auto *D = cast<DeclaratorDecl>(Named);
  if (randTraits(D))
    return {Origin::Data, D};
  if (isFunctionPointers(D->getType()))
    return {contentsOf(D) ? Origin::Encrypted : Origin::Clear, D};
  return {storedAs(D->getASTContext(), D->getType()), D};
}

/// The origin of what Pointer reaches after a subscript or an addition.
static Origin originNear(const ASTContext &Context, const Expr *Pointer) {
  Origin Base = originOfPointee(Context, Pointer);
  if (Base.Stored == Origin::Data)
    return Base;
  // Byte arithmetic, or a step away from a lone variable, may land anywhere.
  Origin::Kind ByType = storedAs(Context, Pointer->getType()->getPointeeType());
  if (ByType == Origin::Unknown ||
      (Base.Declaration && !Base.Declaration->getType()->isArrayType()))
    return {ByType};
  return Base;
}

Origin regvault::originOfObject(const ASTContext &Context, const Expr *LValue) {
  const Expr *E = LValue->IgnoreParens();
  Origin Found;
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    Found = Member->isArrow() ? originOfPointee(Context, Member->getBase())
                              : originOfObject(Context, Member->getBase());
    if (Found.Stored != Origin::Data)
      Found = originOfDeclaration(Member->getMemberDecl());
  } else if (const auto *Reference = dyn_cast<DeclRefExpr>(E)) {
    Found = originOfDeclaration(Reference->getDecl());
  } else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    if (Subscript->getBase()->getType()->isPointerType())
      Found = originNear(Context, Subscript->getBase());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Deref)
      Found = originOfPointee(Context, Unary->getSubExpr());
    else if (llvm::is_contained({UO_Real, UO_Imag}, Unary->getOpcode()))
      Found = originOfObject(Context, Unary->getSubExpr());
  } else {
    Found.Stored = storedAs(Context, E->getType());
  }
  return Found;
}

Origin regvault::originOfPointee(const ASTContext &Context,
                                 const Expr *Pointer) {
  const Expr *E = Pointer->IgnoreParens();
  if (!E->getType()->isPointerType())
    return {};
  Origin Found;
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    if (Cast->getCastKind() == CK_NullToPointer)
      return {};
    if (Cast->getCastKind() == CK_ArrayToPointerDecay)
      Found = originOfObject(Context, Cast->getSubExpr());
    else if (llvm::is_contained({CK_BitCast, CK_NoOp}, Cast->getCastKind()))
      Found = originOfPointee(Context, Cast->getSubExpr());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_AddrOf)
      Found = originOfObject(Context, Unary->getSubExpr());
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    bool PointerIsLeft = Binary->getLHS()->getType()->isPointerType();
    if (Binary->isAdditiveOp())
      Found = originNear(Context,
                         PointerIsLeft ? Binary->getLHS() : Binary->getRHS());
    else if (Binary->isCommaOp())
      Found = originOfPointee(Context, Binary->getRHS());
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    // PointerChecks.cpp refuses arms that disagree.
    Found = originOfPointee(Context, Choice->getTrueExpr());
    if (Found.Stored == Origin::Unknown)
      Found = originOfPointee(Context, Choice->getFalseExpr());
  }
  if (Found.Stored != Origin::Unknown)
    return Found;
  return {storedAs(Context, E->getType()->getPointeeType())};
}

const Expr *regvault::underBytes(const Expr *Pointer) {
  Pointer = Pointer->IgnoreParens();
  QualType Pointee = Pointer->getType()->getPointeeType();
  const auto *Cast = dyn_cast<CastExpr>(Pointer);
  if (!Cast || Pointee.isNull() ||
      !(Pointee->isVoidType() || Pointee->isCharType()) ||
      !Cast->getSubExpr()->getType()->isPointerType())
    return Pointer;
  return underBytes(Cast->getSubExpr());
}

QualType regvault::typeUnderBytes(const Expr *Pointer) {
  return underBytes(Pointer)->getType()->getPointeeType();
}

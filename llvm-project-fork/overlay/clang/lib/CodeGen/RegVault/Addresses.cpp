// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Marks the addresses that Clang computes for protected objects.

#include "CGRegVault.h"
#include "CodeGenFunction.h"
#include "Layouts.h"
#include "Origins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/RegVault/Marks.h"

using namespace clang;
using namespace clang::regvault;

static Address mark(CodeGenFunction &CGF, Address Object, Layout Contents,
                    const DeclaratorDecl *D, SourceLocation Location) {
  if (!Contents || !CGF.HaveInsertPoint())
    return Object;
  std::string Name = D ? slotName(D) : "this operand";
  llvm::Value *Marked =
      llvm::regvault::emitMark(CGF.Builder, Object.emitRawPointer(CGF),
                               {Contents, Name, Location.getRawEncoding()});
  return Object.withPointer(Marked, Object.isKnownNonNull());
}

/// Structs get no mark of their own; their fields do.
static bool isMarkedAsAWhole(const DeclaratorDecl *D) {
  return isFunctionPointers(D->getType()) || randTraits(D);
}

Address regvault::markField(CodeGenFunction &CGF, Address Field,
                            const FieldDecl *D) {
  if (!Layouts::current() || !isMarkedAsAWhole(D))
    return Field;
  return mark(CGF, Field, Layouts::current()->of(D), D, D->getLocation());
}

Address regvault::markLocal(CodeGenFunction &CGF, Address Local, QualType Type,
                            const VarDecl *D) {
  std::optional<Layouts> &Known = Layouts::current();
  if (!Known || !isFunctionPointers(Type))
    return Local;
  return mark(CGF, Local, D ? Known->of(D) : Known->of(Type), D, {});
}

static Address markIfEncrypted(CodeGenFunction &CGF, Address Object,
                               Origin Found, const Expr *E) {
  if (Found.Stored != Origin::Encrypted)
    return Object;
  return mark(CGF, Object, Layouts::current()->functionPointer(),
              Found.Declaration, E->getExprLoc());
}

static bool mayReachFunctionPointer(CodeGenFunction &CGF, QualType Type) {
  return Layouts::current() &&
         CGF.getLangOpts().Sanitize.has(SanitizerKind::RegVaultFnptr) &&
         !Type.isNull() && !Type->isArrayType() &&
         storedAs(CGF.getContext(), Type) != Origin::Unknown;
}

Address regvault::markPointee(CodeGenFunction &CGF, Address Pointee,
                              const Expr *Pointer) {
  if (!mayReachFunctionPointer(CGF, Pointer->getType()->getPointeeType()))
    return Pointee;
  return markIfEncrypted(CGF, Pointee,
                         originOfPointee(CGF.getContext(), Pointer), Pointer);
}

/// Points errors at the access, which markField() does not see.
static void relocate(Address Field, const MemberExpr *Access) {
  if (!llvm::regvault::isMark(Field.getBasePointer()))
    return;
  auto *Mark = cast<llvm::CallInst>(Field.getBasePointer());
  llvm::regvault::Subject Marked = llvm::regvault::subjectOf(*Mark);
  Marked.Location = Access->getExprLoc().getRawEncoding();
  Mark->setArgOperand(
      1, llvm::MetadataAsValue::get(Mark->getContext(), Marked.encode()));
}

void regvault::markLValue(CodeGenFunction &CGF, CodeGen::LValue &LV,
                          const Expr *E) {
  if (!Layouts::current() || !LV.isSimple())
    return;
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    relocate(LV.getAddress(), Member);
  } else if (const auto *Reference = dyn_cast<DeclRefExpr>(E)) {
    const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
    if (Variable && isMarkedAsAWhole(Variable))
      LV.setAddress(mark(CGF, LV.getAddress(), Layouts::current()->of(Variable),
                         Variable, E->getExprLoc()));
  } else if (isa<ArraySubscriptExpr, CompoundLiteralExpr>(E) &&
             mayReachFunctionPointer(CGF, E->getType())) {
    LV.setAddress(markIfEncrypted(CGF, LV.getAddress(),
                                  originOfObject(CGF.getContext(), E), E));
  }
}

bool regvault::isMarkedData(Address Object) {
  if (!Layouts::current() || !Object.isValid())
    return false;
  const llvm::Value *Base =
      llvm::getUnderlyingObject(Object.getBasePointer(), 0);
  while (llvm::regvault::isMark(Base)) {
    const auto *Mark = cast<llvm::CallInst>(Base);
    if (llvm::regvault::subjectOf(*Mark).Contents.holdsData())
      return true;
    Base = llvm::getUnderlyingObject(Mark->getArgOperand(0), 0);
  }
  return false;
}

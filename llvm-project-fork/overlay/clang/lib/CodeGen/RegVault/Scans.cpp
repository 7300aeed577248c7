// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scans.h"
#include "CodeGenFunction.h"
#include "Origins.h"
#include "Sizes.h"
#include "clang/Basic/NoSanitizeList.h"

using namespace clang;
using namespace clang::regvault;

static constexpr llvm::StringLiteral ScanName = "__regvault_rekey_bytes";

static const FunctionDecl *findHook(const ASTContext &Context, StringRef Name) {
  if (!Context.getLangOpts().Sanitize.has(SanitizerKind::RegVaultFnptrAddress))
    return nullptr;
  return Context.getTranslationUnitDecl()
      ->lookup(&Context.Idents.get(Name))
      .find_first<FunctionDecl>();
}

bool regvault::canScan(const ASTContext &Context) {
  return findHook(Context, ScanName);
}

void regvault::emitScan(CodeGenFunction &CGF, llvm::Value *To,
                        llvm::Value *From, llvm::Value *Bytes) {
  auto *Type = llvm::FunctionType::get(
      CGF.VoidTy, {To->getType(), From->getType(), CGF.Int64Ty}, false);
  CGF.Builder.CreateCall(
      Type, CGF.CGM.GetAddrOfFunction(findHook(CGF.getContext(), ScanName)),
      {To, From, Bytes});
}

llvm::Constant *regvault::scanningSwap(CodeGenFunction &CGF, StringRef Sort) {
  const FunctionDecl *Swap =
      findHook(CGF.getContext(),
               Sort == "sort_r" ? "__regvault_swap_r" : "__regvault_swap");
  return Swap ? CGF.CGM.GetAddrOfFunction(Swap) : nullptr;
}

static const RecordDecl *recordOf(const ASTContext &Context, QualType Type) {
  const RecordDecl *Record = Context.getBaseElementType(Type)
                                 .getAtomicUnqualifiedType()
                                 ->getAsRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

static bool holdsMovedPointers(const ASTContext &Context, QualType Type,
                               bool InUnion) {
  const RecordDecl *Record = recordOf(Context, Type);
  if (!Record)
    return InUnion;
  if (!InUnion && !(traitsOf(Record) & HoldsBoundInUnion))
    return false;
  if (Context.getNoSanitizeList().containsType(
          SanitizerKind::RegVaultFnptr, Record->getName(), "never_moved"))
    return false;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return contentsOf(Field) & HoldsBound &&
           holdsMovedPointers(Context, Field->getType(),
                              InUnion || Record->isUnion());
  });
}

bool regvault::movesUnionPointers(const ASTContext &Context, QualType Type) {
  return holdsMovedPointers(Context, Type, false);
}

/// Tells objects from packets and disk blocks, which need no scan.
static bool holdsPointers(const ASTContext &Context, QualType Type) {
  const RecordDecl *Record = recordOf(Context, Type);
  if (!Record)
    return Context.getBaseElementType(Type)->isPointerType();
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return holdsPointers(Context, Field->getType());
  });
}

/// Whether Pointer is the header of something larger, or a base class.
static bool copiesUntypedTail(const ASTContext &Context, const Expr *Pointer,
                              const CopyArguments &Copy) {
  QualType Header = typeUnderBytes(Pointer);
  const RecordDecl *Record = recordOf(Context, Header);
  if (!Record || !holdsPointers(Context, Header))
    return false;
  Header = Context.getBaseElementType(Header);
  if (std::optional<uint64_t> Size = knownSize(Context, Copy.Size);
      Size && *Size * Context.getCharWidth() <= Context.getTypeSize(Header))
    return false;
  if (Record->hasFlexibleArrayMember()) {
    const FieldDecl *Tail =
        *std::next(Record->field_begin(), Record->getNumFields() - 1);
    return Context.getBaseElementType(Tail->getType())->isIntegerType();
  }
  return !coversWholeElements(Context, Copy.Size, Header) &&
         !(Copy.Count && coversWholeElements(Context, Copy.Count, Header));
}

/// Whether Pointer is a member from which a range of members is copied.
static bool startsRange(const ASTContext &Context, const Expr *Pointer,
                        const Expr *Size) {
  const MemberExpr *Member = addressedMember(Pointer);
  if (!Member || Member->getType()->isIncompleteType())
    return false;
  uint64_t Room = Context.getTypeSizeInChars(Member->getType()).getQuantity();
  std::optional<uint64_t> Bytes = knownSize(Context, Size);
  if (Bytes ? *Bytes <= Room : Room && Member->getType()->isArrayType())
    return false;
  for (; Member;
       Member = dyn_cast<MemberExpr>(Member->getBase()->IgnoreParens()))
    if (traitsOf(cast<Decl>(Member->getMemberDecl()->getDeclContext())) &
        HoldsBound)
      return true;
  return false;
}

bool regvault::mayHidePointers(const ASTContext &Context,
                               const CopyArguments &Copy) {
  if (measuresBound(Context, Copy.Size) ||
      copiesUntypedTail(Context, Copy.From, Copy))
    return true;
  // A generic container or a wrapper duplicates whatever it is given.
  if (!Copy.To)
    return typeUnderBytes(Copy.From)->isIncompleteType();
  return copiesUntypedTail(Context, Copy.To, Copy) ||
         (startsRange(Context, Copy.To, Copy.Size) &&
          startsRange(Context, Copy.From, Copy.Size));
}

void regvault::warnOfOpaqueCall(CodeGenFunction &CGF, const CallExpr *Call) {
  const ASTContext &Context = CGF.getContext();
  const FunctionDecl *Callee = Call->getDirectCallee();
  auto IsObject = [&](const Expr *Argument) {
    return Argument->getType()->isVoidPointerType() &&
           contentsOf(Context, typeUnderBytes(Argument)) & HoldsBound;
  };
  auto IsSize = [&](const Expr *Argument) {
    return Argument->getType()->isIntegerType() &&
           measuresBound(Context, Argument);
  };
  auto Object = llvm::find_if(Call->arguments(), IsObject);
  if (Object == Call->arg_end() || !Callee || Callee->getBuiltinID() ||
      !canScan(Context) || llvm::none_of(Call->arguments(), IsSize) ||
      Context.getNoSanitizeList().containsGlobal(
          SanitizerKind::RegVaultFnptr, Callee->getName(), "takes_bytes"))
    return;
  DiagnosticsEngine &Diagnostics = CGF.CGM.getDiags();
  Diagnostics.Report(
      (*Object)->getExprLoc(),
      Diagnostics.getCustomDiagID(
          DiagnosticsEngine::Warning,
          "%0 gets %1 as bytes, and a copy that it makes may not be re-keyed; "
          "if it is safe, add 'global:%2=takes_bytes' to the ignorelist"))
      << Callee << typeUnderBytes(*Object) << Callee->getName();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "clang/AST/RegVault.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/RegVaultUnions.h"
#include "clang/Basic/NoSanitizeList.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/RegVault/Layout.h"

using namespace clang;
using namespace clang::regvault;

// The packaged libraries fix the set of attributes. swift_attr carries ours: it
// is inherited and serialised, and unlike annotate it generates no code.
static constexpr llvm::StringLiteral TraitsPrefix = "regvault:";

void regvault::addTraits(Decl *D, unsigned Traits) {
  if (Traits)
    D->addAttr(SwiftAttrAttr::CreateImplicit(
        D->getASTContext(), (TraitsPrefix + Twine(Traits)).str()));
}

unsigned regvault::traitsOf(const Decl *D) {
  unsigned All = 0;
  for (const auto *Carrier : D->specific_attrs<SwiftAttrAttr>()) {
    StringRef Text = Carrier->getAttribute();
    unsigned Traits = 0;
    if (Text.consume_front(TraitsPrefix) && !Text.getAsInteger(10, Traits))
      All |= Traits;
  }
  return All;
}

/// Calls Visit for each typedef that names Type or its elements.
static void
forEachTypedef(QualType Type,
               llvm::function_ref<void(const TypedefNameDecl *)> Visit) {
  while (true) {
    if (const auto *Typedef = dyn_cast<TypedefType>(Type))
      Visit(Typedef->getDecl());
    QualType Inner =
        Type.getTypePtr()->getLocallyUnqualifiedSingleStepDesugaredType();
    if (const auto *Array = dyn_cast<ArrayType>(Type))
      Inner = Array->getElementType();
    else if (const auto *Atomic = dyn_cast<AtomicType>(Type))
      Inner = Atomic->getValueType();
    if (Inner.getTypePtr() == Type.getTypePtr())
      return;
    Type = Inner;
  }
}

unsigned regvault::randTraits(const DeclaratorDecl *D) {
  const ASTContext &Context = D->getASTContext();
  if (!Context.getLangOpts().Sanitize.has(SanitizerKind::RegVaultData))
    return 0;
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!isa<FieldDecl>(D) && !(Variable && Variable->hasGlobalStorage()))
    return 0;
  unsigned Traits = traitsOf(D);
  forEachTypedef(D->getType(),
                 [&](const Decl *Typedef) { Traits |= traitsOf(Typedef); });
  return D->isInvalidDecl() ? 0 : Traits & RandTraits;
}

regvault_form regvault::dataForm(unsigned RandTraits, CharUnits Size) {
  if (Size.getQuantity() <= 4)
    return REGVAULT_FORM_CHECKED;
  return RandTraits & Unchecked ? REGVAULT_FORM_UNCHECKED : REGVAULT_FORM_SPLIT;
}

bool regvault::forEachPart(
    const ASTContext &Context, QualType Type,
    llvm::function_ref<void(QualType, StringRef, CharUnits, uint64_t)> Visit) {
  Type = Type.getAtomicUnqualifiedType();
  if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    // An extern array of unknown length is as long as its subscripts need.
    const auto *Sized = dyn_cast<ConstantArrayType>(Array);
    Visit(Array->getElementType(), "", CharUnits::Zero(),
          Sized ? Sized->getZExtSize() : UINT32_MAX);
  } else if (const auto *Complex = Type->getAs<ComplexType>()) {
    Visit(Complex->getElementType(), "", CharUnits::Zero(), 2);
  } else if (const RecordDecl *Record = Type->getAsRecordDecl()) {
    for (const FieldDecl *Field : Record->fields())
      Visit(Field->getType(), Field->getName(),
            Context.toCharUnitsFromBits(Context.getFieldOffset(Field)), 1);
  } else {
    return false;
  }
  return true;
}

static uint64_t storedBytes(const ASTContext &Context, QualType Type,
                            unsigned Traits) {
  uint64_t Bytes = 0;
  auto AddPart = [&](QualType Part, StringRef, CharUnits, uint64_t Count) {
    Bytes += Count * storedBytes(Context, Part, Traits);
  };
  if (forEachPart(Context, Type, AddPart))
    return Bytes;
  return llvm::regvault::storedSizeOf(
      dataForm(Traits, Context.getTypeSizeInChars(Type)));
}

CharUnits regvault::storedSize(const FieldDecl *Field) {
  const ASTContext &Context = Field->getASTContext();
  CharUnits Size = Context.getTypeSizeInChars(Field->getType());
  unsigned Traits = randTraits(Field);
  if (!Traits)
    return Size;
  // An over-aligned struct may be larger than its ciphertext.
  return std::max(Size, CharUnits::fromQuantity(
                            storedBytes(Context, Field->getType(), Traits)));
}

bool regvault::isFunctionPointers(QualType Type) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (const auto *Atomic = Element->getAs<AtomicType>())
    Element = Atomic->getValueType().getTypePtr();
  return Element->isFunctionPointerType();
}

static bool isListedType(const ASTContext &Context, StringRef Name) {
  return !Context.getLangOpts().NoSanitizeFiles.empty() && !Name.empty() &&
         Context.getNoSanitizeList().containsType(SanitizerKind::RegVaultFnptr,
                                                  Name);
}

StringRef regvault::exemption(const ASTContext &Context, QualType Type) {
  StringRef Reason;
  forEachTypedef(Type, [&](const TypedefNameDecl *Typedef) {
    if (traitsOf(Typedef) & Plain)
      Reason = "attribute";
    else if (isListedType(Context, Typedef->getName()))
      Reason = "ignorelist";
  });
  return Reason;
}

const RecordDecl *regvault::ownerOf(const FieldDecl *Field) {
  const RecordDecl *Owner = Field->getParent();
  while (Owner->isAnonymousStructOrUnion() &&
         isa<RecordDecl>(Owner->getDeclContext()))
    Owner = cast<RecordDecl>(Owner->getDeclContext());
  return Owner;
}

static std::string recordName(const RecordDecl *Record) {
  if (Record->getIdentifier())
    return Record->getName().str();
  if (const TypedefNameDecl *Typedef = Record->getTypedefNameForAnonDecl())
    return Typedef->getName().str();
  if (const auto *Parent =
          dyn_cast<RecordDecl>(Record->getLexicalDeclContext()))
    return recordName(Parent);
  return "(unnamed)";
}

std::string regvault::slotName(const DeclaratorDecl *D) {
  if (const auto *Field = dyn_cast<FieldDecl>(D))
    return recordName(Field->getParent()) + "." + Field->getName().str();
  return D->getName().str();
}

static StringRef fieldExemption(const FieldDecl *Field) {
  const ASTContext &Context = Field->getASTContext();
  if ((traitsOf(Field->getParent()) | traitsOf(ownerOf(Field))) & Plain)
    return "attribute";
  if (!Context.getLangOpts().NoSanitizeFiles.empty() &&
      (isListedType(Context, recordName(Field->getParent())) ||
       isListedType(Context, slotName(Field))))
    return "ignorelist";
  if (Field->getParent()->isUnion() && !isFunctionUnion(Field->getParent()))
    return "union";
  return "";
}

static StringRef globalExemption(const VarDecl *Global) {
  const ASTContext &Context = Global->getASTContext();
  // The C library and the dynamic linker call through these.
  if (const auto *Section = Global->getAttr<SectionAttr>())
    for (StringRef Name :
         {".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors"})
      if (Section->getName().starts_with(Name))
        return "section";
  if (Context.getNoSanitizeList().containsGlobal(SanitizerKind::RegVaultFnptr,
                                                 Global->getName()))
    return "ignorelist";
  return "";
}

StringRef regvault::exemption(const DeclaratorDecl *D) {
  const ASTContext &Context = D->getASTContext();
  if (traitsOf(D) & Plain)
    return "attribute";
  if (StringRef Reason = exemption(Context, D->getType()); !Reason.empty())
    return Reason;
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (Variable && Variable->hasLocalStorage())
    return "";
  if (Context.getSourceManager().isInSystemHeader(
          D->getCanonicalDecl()->getLocation()))
    return "system-header";
  return Variable ? globalExemption(Variable)
                  : fieldExemption(cast<FieldDecl>(D));
}

static unsigned functionContents(const ASTContext &Context) {
  const SanitizerSet &Enabled = Context.getLangOpts().Sanitize;
  if (Enabled.has(SanitizerKind::RegVaultFnptrAddress))
    return HoldsFunction | HoldsBound;
  return Enabled.has(SanitizerKind::RegVaultFnptr) ? HoldsFunction : 0;
}

unsigned regvault::contentsOf(const ASTContext &Context, QualType Type) {
  if (!Context.getLangOpts().Sanitize.hasOneOf(SanitizerKind::RegVaultData |
                                               SanitizerKind::RegVaultFnptr))
    return 0;
  if (isFunctionPointers(Type))
    return exemption(Context, Type).empty() ? functionContents(Context) : 0;
  const RecordDecl *Record = Context.getBaseElementType(Type)
                                 .getAtomicUnqualifiedType()
                                 ->getAsRecordDecl();
  return Record ? traitsOf(Record) & ~(RandTraits | Plain) : 0;
}

unsigned regvault::contentsOf(const DeclaratorDecl *D) {
  if (unsigned Traits = randTraits(D))
    return Traits & Movable ? HoldsData : HoldsData | HoldsBound;
  unsigned Contents = contentsOf(D->getASTContext(), D->getType());
  bool IsExempt =
      Contents && isFunctionPointers(D->getType()) && !exemption(D).empty();
  return IsExempt ? 0 : Contents;
}

void regvault::reportError(const ASTContext &Context, SourceLocation Location,
                           const Twine &Message) {
  DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
  Diagnostics.Report(
      Location, Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "clang/Sema/SemaRegVault.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RegVault.h"
#include "clang/Sema/ParsedAttr.h"

using namespace clang;
using namespace clang::regvault;

/// Each member of a __rand__ struct has its own words and its own tweak.
static constexpr unsigned MaxRandMembers = 4096;

static const char *whyMisplaced(const Decl *D, unsigned Traits) {
  if (Traits & Sensitive)
    return isa<FunctionDecl>(D) ? nullptr : "applies only to functions";
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (Traits & Rand)
    return isa<FieldDecl, TypedefNameDecl>(D) ||
                   (Variable && Variable->hasGlobalStorage())
               ? nullptr
               : "applies only to fields, static variables and typedefs";
  if (isa<RecordDecl>(D))
    return nullptr;
  const auto *Typedef = dyn_cast<TypedefNameDecl>(D);
  if ((Typedef && isFunctionPointers(Typedef->getUnderlyingType())) ||
      (isa<FieldDecl, VarDecl>(D) &&
       isFunctionPointers(cast<ValueDecl>(D)->getType())))
    return nullptr;
  return "applies only to function pointers, arrays of them and structs";
}

namespace {

template <const char *Name, unsigned Traits>
struct TraitAttribute : ParsedAttrInfo {
  TraitAttribute() {
    static constexpr Spelling AsGNU[] = {{ParsedAttr::AS_GNU, Name}};
    Spellings = AsGNU;
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *D,
                                   const ParsedAttr &Attribute) const override {
    if (const char *Problem = whyMisplaced(D, Traits)) {
      reportError(D->getASTContext(), Attribute.getLoc(),
                  Twine("'") + Name + "' " + Problem);
      return AttributeNotApplied;
    }
    addTraits(D, Traits);
    return AttributeApplied;
  }
};

template <const char *Name, unsigned Traits>
struct Registered : ParsedAttrInfoRegistry::Add<TraitAttribute<Name, Traits>> {
  Registered()
      : ParsedAttrInfoRegistry::Add<TraitAttribute<Name, Traits>>(Name, "") {}
};

constexpr char RandName[] = "regvault_rand";
constexpr char UncheckedName[] = "regvault_rand_unchecked";
constexpr char MovableName[] = "regvault_rand_movable";
constexpr char PlainName[] = "regvault_plain";
constexpr char SensitiveName[] = "regvault_sensitive";

const Registered<RandName, Rand> RandAttribute;
const Registered<UncheckedName, Rand | Unchecked> UncheckedAttribute;
const Registered<MovableName, Rand | Movable> MovableAttribute;
const Registered<PlainName, Plain> PlainAttribute;
const Registered<SensitiveName, Sensitive> SensitiveAttribute;

} // namespace

static std::string whyNotRandType(const ASTContext &Context, QualType Type,
                                  unsigned &MembersSeen) {
  if (++MembersSeen > MaxRandMembers)
    return "it has more than " + std::to_string(MaxRandMembers) + " members";
  if (Type->isIncompleteType())
    return "its size is not known";
  if (const RecordDecl *Record =
          Type.getAtomicUnqualifiedType()->getAsRecordDecl()) {
    if (Record->isUnion())
      return "it is or contains a union";
    if (traitsOf(Record) & HoldsSlots)
      return "its members are already protected; mark the other members "
             "instead";
    if (llvm::any_of(Record->fields(), std::mem_fn(&FieldDecl::isBitField)))
      return "it contains a bit-field";
  }
  std::string Problem;
  auto CheckPart = [&](QualType Part, StringRef, CharUnits, uint64_t) {
    if (Problem.empty())
      Problem = whyNotRandType(Context, Part, MembersSeen);
  };
  if (forEachPart(Context, Type, CheckPart))
    return Problem;
  if (!Type.getAtomicUnqualifiedType()->isScalarType() ||
      Context.getTypeSize(Type) > 64)
    return "'" + Type.getAsString() + "' is not a scalar of at most 64 bits";
  return "";
}

static std::string whyNotRandType(const DeclaratorDecl *D, QualType Type) {
  unsigned MembersSeen = 0;
  return whyNotRandType(D->getASTContext(), Type, MembersSeen);
}

static bool isPacked(const FieldDecl *Field) {
  const RecordDecl *Record = Field->getParent();
  const auto *Pragma = Record->getAttr<MaxFieldAlignmentAttr>();
  unsigned Option = Field->getASTContext().getLangOpts().PackStruct;
  return Field->hasAttr<PackedAttr>() || Record->hasAttr<PackedAttr>() ||
         (Pragma ? Pragma->getAlignment() < 64 : Option && Option < 8);
}

static bool isBoundAtomicStruct(const DeclaratorDecl *D) {
  const ASTContext &Context = D->getASTContext();
  const auto *Atomic =
      D->getType()->getBaseElementTypeUnsafe()->getAs<AtomicType>();
  return Atomic && Atomic->getValueType()->isRecordType() &&
         contentsOf(Context, Atomic->getValueType()) & HoldsBound;
}

static constexpr char AtomicStructProblem[] =
    "an atomic struct moves as bytes, and this one is bound to its address";

static std::string whyNotProtected(const FieldDecl *Field, unsigned Contents) {
  if (isBoundAtomicStruct(Field))
    return AtomicStructProblem;
  if (!(Contents & HoldsData))
    return "";
  if (Field->getParent()->isUnion())
    return "it is a union member, which the other members would overwrite";
  if (Field->isBitField())
    return "it is a bit-field";
  if (isPacked(Field))
    return "it is packed, and ciphertext needs whole aligned words";
  return randTraits(Field) ? whyNotRandType(Field, Field->getType()) : "";
}

static void refuse(DeclaratorDecl *D, StringRef Problem) {
  reportError(D->getASTContext(), D->getLocation(),
              "cannot protect '" + slotName(D) + "': " + Problem);
  D->setInvalidDecl();
}

static bool hasOnlyFunctionPointers(const RecordDecl *Union) {
  // A transparent union is passed as its first member, in a register.
  return !Union->field_empty() && !Union->hasAttr<TransparentUnionAttr>() &&
         llvm::all_of(Union->fields(), [](const FieldDecl *Field) {
           return Field->getType()->isFunctionPointerType() &&
                  contentsOf(Field->getASTContext(), Field->getType()) &&
                  exemption(Field) == "union";
         });
}

void regvault::completeRecord(RecordDecl *Record) {
  if (Record->isInvalidDecl() ||
      !Record->getASTContext().getLangOpts().Sanitize.hasOneOf(
          SanitizerKind::RegVaultData | SanitizerKind::RegVaultFnptr))
    return;
  bool IsUniform = Record->isUnion() && hasOnlyFunctionPointers(Record);
  if (IsUniform)
    addTraits(Record, HoldsFunction);
  bool MembersDiffer = Record->isUnion() && !IsUniform;
  unsigned All = 0;
  for (FieldDecl *Field : Record->fields()) {
    unsigned Contents = contentsOf(Field);
    if (!Contents)
      continue;
    if (std::string Problem = whyNotProtected(Field, Contents);
        !Problem.empty()) {
      refuse(Field, Problem);
      Record->setInvalidDecl();
      return;
    }
    if (MembersDiffer || Field->getType()->isIncompleteArrayType())
      Contents |= HoldsVarying;
    if (MembersDiffer && Contents & HoldsBound)
      Contents |= HoldsBoundInUnion;
    All |= Contents;
  }
  addTraits(Record, All);
  // In registers it would have no address, and widened fields no room.
  if (All & (HoldsData | HoldsBound))
    Record->setArgPassingRestrictions(RecordArgPassingKind::CanNeverPassInRegs);
}

static unsigned storedFormTraits(const VarDecl *Variable) {
  return randTraits(Variable) | (traitsOf(Variable) & Plain);
}

void regvault::checkVariable(VarDecl *Variable) {
  const ASTContext &Context = Variable->getASTContext();
  if (Variable->isInvalidDecl() ||
      !Context.getLangOpts().Sanitize.hasOneOf(SanitizerKind::RegVaultData |
                                               SanitizerKind::RegVaultFnptr))
    return;
  const VarDecl *Previous = Variable->getPreviousDecl();
  if (Previous && !Previous->isInvalidDecl() &&
      storedFormTraits(Previous) != storedFormTraits(Variable))
    return refuse(Variable, "an earlier declaration has another stored form");
  QualType Type = Variable->getType();
  if (randTraits(Variable)) {
    if (const auto *Unsized = Context.getAsIncompleteArrayType(Type))
      Type = Unsized->getElementType();
    if (std::string Problem = whyNotRandType(Variable, Type); !Problem.empty())
      return refuse(Variable, Problem);
    if (Variable->getStorageClass() == SC_Register)
      return refuse(Variable, "it lives in a register");
  } else if (isBoundAtomicStruct(Variable)) {
    refuse(Variable, AtomicStructProblem);
  }
}

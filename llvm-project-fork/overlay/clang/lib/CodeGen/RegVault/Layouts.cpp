// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Layouts.h"
#include "Errors.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/RegVaultUnions.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace clang::regvault;

std::optional<Layouts> &Layouts::current() {
  static thread_local std::optional<Layouts> Current;
  return Current;
}

/// Part of the ABI. Zero is left to function pointers.
static uint16_t discriminatorOf(StringRef Path) {
  return llvm::xxh3_64bits(Path) % UINT16_MAX + 1;
}

Layout Layouts::data(QualType Type, unsigned Traits, const std::string &Path) {
  SmallVector<Layout::Member> Parts;
  uint64_t Stored = 0;
  auto AddPart = [&](QualType Part, StringRef Name, CharUnits At,
                     uint64_t Count) {
    Layout Contents =
        data(Part, Traits, Name.empty() ? Path : Path + "." + Name.str());
    if (!Type.getAtomicUnqualifiedType()->isRecordType())
      Contents = Layout::array(Contents, Count);
    Parts.push_back({uint64_t(At.getQuantity()), Stored, Contents});
    Stored += Contents ? Contents.storedSize() : 0;
  };
  if (!forEachPart(Context, Type, AddPart)) {
    CharUnits Size = Context.getTypeSizeInChars(Type);
    return Layout::scalar(IR, dataForm(Traits, Size), Size.getQuantity(),
                          !(Traits & Movable), discriminatorOf(Path));
  }
  if (!Type.getAtomicUnqualifiedType()->isRecordType())
    return Parts.front().Contents;
  return Layout::record(Context.getTypeSizeInChars(Type).getQuantity(), Stored,
                        Parts);
}

Layout Layouts::functionPointer() {
  return Layout::scalar(
      IR, REGVAULT_FORM_FUNCTION, llvm::regvault::WordSize,
      Context.getLangOpts().Sanitize.has(SanitizerKind::RegVaultFnptrAddress),
      0);
}

Layout Layouts::of(const DeclaratorDecl *D, const Expr *Initializer) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  bool IsListed = !(Variable && Variable->hasLocalStorage()) &&
                  (isFunctionPointers(D->getType()) || randTraits(D));
  if (!IsListed)
    return build(D, Initializer);
  auto [Known, IsNew] = Declarations.try_emplace(D);
  // An array of unknown length may get one later.
  if (IsNew || Variable || D->getType()->isIncompleteArrayType())
    Known->second = build(D, Initializer);
  return Known->second;
}

Layout Layouts::build(const DeclaratorDecl *D, const Expr *Initializer) {
  if (unsigned Traits = randTraits(D)) {
    // Not slotName(): compatible structs share only tags and member names.
    const auto *Field = dyn_cast<FieldDecl>(D);
    StringRef Tag = Field ? ownerOf(Field)->getName() : "";
    return data(D->getType(), Traits, (Tag + "." + D->getName()).str());
  }
  if (isFunctionPointers(D->getType()) && !contentsOf(D))
    return Layout();
  return of(D->getType(), Initializer);
}

const InitListExpr *Layouts::listOf(const Expr *Initializer, QualType Type) {
  while (Initializer && !isa<ImplicitValueInitExpr, NoInitExpr>(Initializer)) {
    const Expr *E = Initializer->IgnoreParenImpCasts();
    const auto *List = dyn_cast<InitListExpr>(E);
    const auto *Reference = dyn_cast<DeclRefExpr>(E);
    if (List && !List->isTransparent())
      return List;
    if (List) {
      Initializer = List->getInit(0);
    } else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E)) {
      Initializer = Literal->getInitializer();
    } else if (Reference && isa<VarDecl>(Reference->getDecl())) {
      Initializer = cast<VarDecl>(Reference->getDecl())->getAnyInitializer();
    } else {
      deferError(E->getExprLoc(), "cannot tell which protected members of '" +
                                      Type.getAsString() +
                                      "' this initialises; use a braced list");
      break;
    }
  }
  return nullptr;
}

Layout Layouts::of(QualType Type, const Expr *Initializer) {
  unsigned Contents = contentsOf(Context, Type);
  if (!(Contents & HoldsSlots))
    return Layout();
  Type = Type.getAtomicUnqualifiedType();
  bool Varies = Contents & HoldsVarying || Type->isIncompleteArrayType();
  const InitListExpr *List = Varies ? listOf(Initializer, Type) : nullptr;
  if (const ArrayType *Array = Context.getAsArrayType(Type))
    return array(Array, List);
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record)
    return functionPointer();
  if (List)
    return record(Record, List);
  if (auto Known = Records.find(Record); Known != Records.end())
    return Known->second;
  Layout Built = record(Record, nullptr);
  return Records[Record] = Built;
}

Layout Layouts::array(const ArrayType *Array, const InitListExpr *List) {
  QualType Element = Array->getElementType();
  const ConstantArrayType *Sized =
      List ? Context.getAsConstantArrayType(List->getType())
           : dyn_cast<ConstantArrayType>(Array);
  if (!Sized)
    return Layout();
  uint64_t Count = Sized->getZExtSize();
  if (!List || !(contentsOf(Context, Element) & HoldsVarying))
    return Layout::array(of(Element), Count);

  uint64_t Size = Context.getTypeSizeInChars(Element).getQuantity(), At = 0;
  SmallVector<Layout::Member> Elements;
  for (const Expr *Each : List->inits().take_front(Count)) {
    Elements.push_back({At, At, of(Element, Each)});
    At += Size;
  }
  Elements.push_back(
      {At, At, Layout::array(of(Element), Count - Elements.size())});
  return Layout::record(Count * Size, Count * Size, Elements);
}

SmallVector<std::pair<const FieldDecl *, const Expr *>>
regvault::fieldsInitializedBy(const RecordDecl *Record,
                              const InitListExpr *List) {
  SmallVector<std::pair<const FieldDecl *, const Expr *>> Fields;
  const FieldDecl *InUse = List ? List->getInitializedFieldInUnion() : nullptr;
  if (!List && isFunctionUnion(Record))
    InUse = *Record->field_begin();
  for (const FieldDecl *Field : Record->fields()) {
    if (Field->isUnnamedBitField() || (Record->isUnion() && Field != InUse))
      continue;
    bool HasValue = List && Fields.size() < List->getNumInits();
    Fields.push_back(
        {Field, HasValue ? List->getInit(Fields.size()) : nullptr});
  }
  return Fields;
}

Layout Layouts::record(const RecordDecl *Record, const InitListExpr *List) {
  uint64_t Size =
      Context.getTypeSizeInChars(Context.getCanonicalTagType(Record))
          .getQuantity();
  SmallVector<Layout::Member> Members;
  for (auto [Field, Initializer] : fieldsInitializedBy(Record, List)) {
    if (Layout Contents = of(Field, Initializer)) {
      uint64_t At = Context.getFieldOffset(Field) / Context.getCharWidth();
      Members.push_back({At, At, Contents});
      Size = std::max(Size, At + Contents.storedSize());
    }
  }
  return Layout::record(Size, Size, Members);
}

// SPDX-License-Identifier: MIT
//
// From C source to IR and a list of stubs.

#include "Diagnostics.h"
#include "Stub.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace xom;

Expected<std::unique_ptr<Module>>
xom::parseSource(StringRef Path, ArrayRef<std::string> ClangOptions,
                 const Machine &Target, LLVMContext &Context) {
  if (std::error_code EC = sys::fs::access(Path, sys::fs::AccessMode::Exist))
    return createFileError(Path, EC);
  SmallString<128> Bitcode;
  if (std::error_code EC =
          sys::fs::createTemporaryFile("xomgen", "bc", Bitcode))
    return createStringError("cannot create a temporary file: " + EC.message());
  FileRemover Remover(Bitcode);

  std::string TargetOption = "--target=" + Target.Triple.str();
  SmallVector<StringRef> Command = {XOM_CLANG,
                                    TargetOption,
                                    "-O2",
                                    "-g",
                                    "-fdebug-compilation-dir=.",
                                    "-Wall",
                                    "-ffreestanding",
                                    "-fno-jump-tables",
                                    "-fno-stack-protector",
                                    "-fno-asynchronous-unwind-tables",
                                    "-fno-unwind-tables",
                                    "-D__XOMGEN__",
                                    "-Xclang",
                                    "-disable-llvm-passes",
                                    "-emit-llvm",
                                    "-c",
                                    "-o",
                                    Bitcode};
  for (const std::string &Feature : Target.Features)
    append_values(Command, "-Xclang", "-target-feature", "-Xclang", Feature);
  append_range(Command, ClangOptions);
  append_values(Command, "-xc", "--", Path);

  std::string Problem;
  if (sys::ExecuteAndWait(XOM_CLANG, Command, std::nullopt, {}, 0, 0, &Problem))
    return createStringError(Problem.empty() ? Path + " does not compile"
                                             : XOM_CLANG ": " + Twine(Problem));
  ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer =
      MemoryBuffer::getFile(Bitcode);
  if (!Buffer)
    return createFileError(Bitcode, Buffer.getError());
  return parseBitcodeFile(**Buffer, Context);
}

/// Looks through typedefs, qualifiers and enumerations. Null is void.
static const DIType *underlyingType(const DIType *Type, bool &IsConst) {
  while (Type && Type->getTag() != dwarf::DW_TAG_pointer_type) {
    IsConst |= Type->getTag() == dwarf::DW_TAG_const_type;
    if (auto *Derived = dyn_cast<DIDerivedType>(Type))
      Type = Derived->getBaseType();
    else if (Type->getTag() == dwarf::DW_TAG_enumeration_type)
      Type = cast<DICompositeType>(Type)->getBaseType();
    else
      break;
  }
  return Type;
}

/// A spelling that needs none of the source's declarations. Empty unless the
/// type is void or fits a general register.
static std::string portableType(const DIType *Type) {
  bool IsConst = false;
  Type = underlyingType(Type, IsConst);
  if (!Type)
    return "void";
  if (auto *Pointer = dyn_cast<DIDerivedType>(Type)) {
    IsConst = false;
    underlyingType(Pointer->getBaseType(), IsConst);
    return IsConst ? "const void *" : "void *";
  }
  auto *Basic = dyn_cast<DIBasicType>(Type);
  if (!Basic || Basic->getSizeInBits() > 64)
    return "";
  if (Basic->getEncoding() == dwarf::DW_ATE_boolean)
    return "bool";
  if (!Basic->getSignedness())
    return "";
  bool Signed = Basic->getSignedness() == DIBasicType::Signedness::Signed;
  return (Signed ? "int" : "uint") + std::to_string(Basic->getSizeInBits()) +
         "_t";
}

static Expected<Stub> describeStub(const Function &F, uint64_t KeySize) {
  if (KeySize > XOM_MAX_KEY_SIZE)
    return errorAt(F, "a stub's key material is at most " +
                          Twine(XOM_MAX_KEY_SIZE) + " bytes");
  if (!F.getSubprogram() || F.hasFnAttribute(Attribute::Naked))
    return errorAt(F, "a stub cannot be nodebug or naked");
  Stub S;
  S.Name = F.getSubprogram()->getName();
  S.KeySize = KeySize;
  if (S.Name != F.getName() || F.getCallingConv() != CallingConv::C)
    return errorAt(F,
                   "a stub has its own name and the usual calling convention");

  auto Types = F.getSubprogram()->getType()->getTypeArray();
  for (unsigned I = 1; I < Types.size(); ++I)
    S.ParameterTypes.push_back(portableType(Types[I]));
  if (F.isVarArg() || F.arg_size() > MaxParameters ||
      is_contained(S.ParameterTypes, ""))
    return errorAt(F, "a stub takes at most six pointers and integers");

  // A narrower result would share its register with whatever was there before.
  S.ResultType = portableType(Types[0]);
  Type *Result = F.getReturnType();
  if (Result->isIntegerTy(32) || Result->isIntegerTy(64))
    S.ResultSize = Result->getIntegerBitWidth() / 8;
  if (S.ResultType.empty() || (!S.ResultSize && !Result->isVoidTy()))
    return errorAt(F, "a stub returns nothing, or an integer of 32 or 64 bits");
  return S;
}

Expected<std::vector<Stub>> xom::findStubs(Module &M) {
  // Each annotation is {function, text, file, line, arguments}.
  auto Pointee = [](const Value *Pointer) {
    return cast<GlobalVariable>(Pointer)->getInitializer();
  };
  // It would come first in every stub, and so run in its place.
  if (!M.getModuleInlineAsm().empty())
    return createStringError(M.getSourceFileName() +
                             " cannot have assembly outside a function");
  std::vector<Stub> Stubs;
  if (GlobalVariable *All = M.getNamedGlobal("llvm.global.annotations")) {
    for (const Value *Entry : All->getInitializer()->operand_values()) {
      auto *Fields = cast<ConstantStruct>(Entry);
      auto *F = dyn_cast<Function>(Fields->getOperand(0));
      auto *Text = dyn_cast<ConstantDataArray>(Pointee(Fields->getOperand(1)));
      if (!F || !Text || Text->getAsCString() != "xom.stub" ||
          any_of(Stubs, [&](const Stub &S) { return S.Name == F->getName(); }))
        continue;
      Constant *KeySize =
          Pointee(Fields->getOperand(4))->getAggregateElement(0U);
      if (Error E = describeStub(*F, cast<ConstantInt>(KeySize)->getZExtValue())
                        .moveInto(Stubs.emplace_back()))
        return E;
    }
    All->eraseFromParent();
  }
  if (Stubs.empty())
    return createStringError(M.getSourceFileName() +
                             " has no stub: mark a function that is not static "
                             "with XOM_STUB(key_size)");
  return Stubs;
}

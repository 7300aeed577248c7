// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The hooks through which code generation marks what RegVault protects. Clang
// only marks; llvm/RegVault/Marks.h says what the marks mean.

#ifndef LLVM_CLANG_LIB_CODEGEN_CGREGVAULT_H
#define LLVM_CLANG_LIB_CODEGEN_CGREGVAULT_H

#include "CGValue.h"
#include "clang/AST/RegVault.h"

namespace clang::CodeGen {
class CodeGenModule;
} // namespace clang::CodeGen

namespace clang::regvault {

using CodeGen::Address;
using CodeGen::CodeGenFunction;
using CodeGen::CodeGenModule;

// RegVault/Addresses.cpp. Each mark function returns the address to use.

Address markField(CodeGenFunction &CGF, Address Field, const FieldDecl *D);
/// For the initialisation of a local variable, or with no D a literal.
Address markLocal(CodeGenFunction &CGF, Address Local, QualType Type,
                  const VarDecl *D);
Address markPointee(CodeGenFunction &CGF, Address Pointee, const Expr *Pointer);
void markLValue(CodeGenFunction &CGF, CodeGen::LValue &LV, const Expr *E);
/// Whether this is the address of __rand__ data, which must not escape.
bool isMarkedData(Address Object);

// RegVault/Copies.cpp. The fix functions follow code that wrote raw bytes.

void fixCopied(CodeGenFunction &CGF, Address To, Address From,
               llvm::Value *Bytes, QualType Type);
void fixZeroed(CodeGenFunction &CGF, Address To, llvm::Value *Bytes,
               QualType Type);
/// Zeroes the elements of a __rand__ array that its initialiser leaves out, in
/// place of a loop over a pointer. Returns false for other arrays.
bool fillMarkedArray(CodeGenFunction &CGF, Address Array, CharUnits Initialized,
                     CharUnits Size, const Expr *Filler);

// RegVault/LibraryCalls.cpp

/// Follows each call. Fixes up after memcpy, realloc and their kin.
void fixLibraryCall(CodeGenFunction &CGF, const CallExpr *Call);

// RegVault/PointerChecks.cpp

/// Refuses pointers that would reach a slot as if it had another stored form.
void checkPointers(const FunctionDecl *Function);
void checkPointers(const VarDecl *Static);
/// Whether folding a reference to D would make an address with no mark.
bool foldingLosesMark(const ValueDecl *D);

// RegVault/Module.cpp

void startModule(CodeGenModule &CGM);
void startFunction(CodeGenFunction &CGF, const Decl *D);
void describeStatic(CodeGenModule &CGM, llvm::GlobalVariable *Object,
                    const VarDecl &D);
void describeStatic(CodeGenModule &CGM, llvm::GlobalVariable *Object,
                    const CompoundLiteralExpr &Literal);
void finishModule(CodeGenModule &CGM);

} // namespace clang::regvault

#endif
